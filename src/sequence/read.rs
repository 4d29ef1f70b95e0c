//! Reads Java statements as a sequence: declarations, calls, arrays, constants and literals.
//!
//! Classes outside `java.lang` need their qualified names. Type arguments are ignored, and chosen as the search would.

use tree_sitter::Node;

use super::{Arg, Catalog, Literal, Op, Sequence};
use crate::api::{Class, Constant, MemberKind, Primitive, Type};

type Read<T> = Result<T, String>;

pub fn read(catalog: &Catalog, statements: &str) -> Read<Sequence> {
    let tree = crate::javadoc::java_parser().parse(statements, None).filter(|tree| !tree.root_node().has_error());
    let tree = tree.ok_or("these are not Java statements")?;
    let mut reader = Reader { catalog, source: statements, sequence: Sequence::default(), variables: Vec::new() };
    children(tree.root_node()).into_iter().try_for_each(|statement| reader.statement(statement))?;
    Some(reader.sequence).filter(|sequence| !sequence.is_empty()).ok_or_else(|| "there is no call".into())
}

struct Reader<'r> {
    catalog: &'r Catalog<'r>,
    source: &'r str,
    sequence: Sequence,
    variables: Vec<(&'r str, Arg)>,
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

impl<'r> Reader<'r> {
    fn text(&self, node: Node) -> &'r str {
        &self.source[node.byte_range()]
    }

    fn unsupported(&self, node: Node) -> String {
        format!("cannot read `{}`", self.text(node))
    }

    fn field<'t>(&self, node: Node<'t>, name: &str) -> Read<Node<'t>> {
        node.child_by_field_name(name).ok_or_else(|| self.unsupported(node))
    }

    fn statement(&mut self, node: Node) -> Read<()> {
        match node.kind() {
            "expression_statement" => children(node).into_iter().try_for_each(|call| self.expression(call).map(drop)),
            "local_variable_declaration" => {
                for declarator in children(node).into_iter().filter(|child| child.kind() == "variable_declarator") {
                    let value = self.expression(self.field(declarator, "value")?)?;
                    self.variables.push((self.text(self.field(declarator, "name")?), value));
                }
                Ok(())
            }
            _ => Err(self.unsupported(node)),
        }
    }

    fn class(&self, node: Node) -> Option<&'static Class> {
        let written = self.text(node).split('<').next()?;
        let nested = |name: &String| name.rsplit_once('.').map(|(outer, inner)| format!("{outer}${inner}"));
        let spellings = std::iter::successors(Some(written.to_owned()), nested).chain([format!("java.lang.{written}")]);
        spellings.filter_map(|name| self.catalog.api.class(name.as_str().into())).next()
    }

    fn ty(&self, node: Node) -> Read<Type> {
        let primitive = Primitive::ALL.into_iter().find(|primitive| primitive.keyword() == self.text(node));
        primitive
            .map(Type::from)
            .or_else(|| Some(Type::named(&self.class(node)?.name)))
            .ok_or_else(|| self.unsupported(node))
    }

    fn expression(&mut self, node: Node) -> Read<Arg> {
        match node.kind() {
            "identifier" => {
                let found = self.variables.iter().rfind(|(name, _)| *name == self.text(node));
                found.map(|(_, value)| value.clone()).ok_or_else(|| self.unsupported(node))
            }
            "object_creation_expression" => {
                let class = self.class(self.field(node, "type")?).ok_or_else(|| self.unsupported(node))?;
                self.call(node, self.declared(class, "<init>"), None)
            }
            "method_invocation" | "field_access" => self.member(node),
            "array_creation_expression" => {
                let dimensions = self.text(self.field(node, "dimensions")?).matches('[').count();
                let ty = (0..dimensions).fold(self.ty(self.field(node, "type")?)?, |ty, _| ty.array());
                self.array(self.field(node, "value")?, ty)
            }
            "class_literal" => {
                let op = self.catalog.class_literal(self.ty(children(node)[0])?);
                Ok(Arg::Var(self.sequence.add(&op, [])))
            }
            _ => literal(self.text(node)).map(Arg::Literal).ok_or_else(|| self.unsupported(node)),
        }
    }

    fn array(&mut self, initialiser: Node, ty: Type) -> Read<Arg> {
        let component = ty.component().ok_or_else(|| self.unsupported(initialiser))?;
        let element = |node: Node| match node.kind() {
            "array_initializer" => self.array(node, component),
            _ => self.expression(node).map(|value| converted(value, component)),
        };
        let elements = children(initialiser).into_iter().map(element).collect::<Read<Vec<Arg>>>()?;
        Ok(Arg::Var(self.sequence.add(&self.catalog.array(component), elements)))
    }

    fn declared(&self, class: &'static Class, name: &str) -> Vec<Op> {
        let named = class.members.iter().filter(|member| member.name == name && !member.has_receiver());
        named.filter_map(|member| self.catalog.declared(member, None, 0)).collect()
    }

    fn member(&mut self, node: Node) -> Read<Arg> {
        let name = self.text(self.field(node, "name").or_else(|_| self.field(node, "field"))?);
        let target = self.field(node, "object")?;
        let Some(class) = self.class(target) else {
            let receiver = self.expression(target)?.var().ok_or_else(|| self.unsupported(target))?;
            let methods = self.catalog.methods(self.sequence[receiver].op.output);
            return self.call(node, methods.iter().filter(|op| op.name() == name).cloned().collect(), Some(receiver));
        };
        let constant = class.members.iter().find(|member| member.name == name && member.kind == MemberKind::Field);
        match constant.and_then(|field| Some((field.result.primitive()?, field.constants.first()?))) {
            Some((primitive, Constant::Integer(value))) => Ok(Arg::Literal(Literal::integer(primitive, *value))),
            Some((primitive, Constant::Decimal(value))) => Ok(Arg::Literal(Literal::decimal(primitive, *value))),
            _ => self.call(node, self.declared(class, name), None),
        }
    }

    /// Takes the overload that fits with the fewest conversions, and varargs last.
    fn call(&mut self, node: Node, overloads: Vec<Op>, receiver: Option<usize>) -> Read<Arg> {
        let written = node.child_by_field_name("arguments").map(children).unwrap_or_default();
        let mut args = written.into_iter().map(|arg| self.expression(arg)).collect::<Read<Vec<Arg>>>()?;
        let fits =
            |wanted: &Type, arg: &Arg| self.catalog.accepts(*wanted, &converted(arg.clone(), *wanted), &self.sequence);
        let conversions = |op: &&Op| {
            let given = args
                .iter()
                .map(|arg| arg.var().map(|var| self.sequence[var].op.output).or_else(|| arg.literal()?.static_type()));
            let cost = |(given, wanted): (Option<Type>, &Type)| {
                usize::from(given != Some(*wanted)) + usize::from(wanted.is(crate::api::OBJECT))
            };
            given.zip(op.parameters()).map(cost).sum::<usize>()
        };
        let takes_all = |op: &&Op| {
            op.parameters().len() == args.len() && op.parameters().iter().zip(&args).all(|(ty, arg)| fits(ty, arg))
        };
        let takes_spread = |op: &&Op| {
            let Some((last, fixed)) =
                op.parameters().split_last().filter(|_| op.member().is_some_and(|member| member.is_varargs))
            else {
                return false;
            };
            let wanted =
                fixed.iter().copied().chain(std::iter::repeat_n(last.component().unwrap_or(*last), args.len()));
            fixed.len() <= args.len() && wanted.zip(&args).all(|(ty, arg)| fits(&ty, arg))
        };
        let exact = overloads.iter().filter(takes_all).min_by_key(conversions);
        let op = exact
            .or_else(|| overloads.iter().find(takes_spread))
            .ok_or_else(|| format!("nothing takes the arguments of `{}`", self.text(node)))?;
        if let Some(component) = op.parameters().last().and_then(|last| last.component()).filter(|_| exact.is_none()) {
            let elements = args.split_off(op.parameters().len() - 1).into_iter().map(|arg| converted(arg, component));
            args.push(Arg::Var(self.sequence.add(&self.catalog.array(component), elements)));
        }
        let args = args.into_iter().zip(op.parameters()).map(|(arg, wanted)| converted(arg, *wanted));
        Ok(Arg::Var(self.sequence.add(op, receiver.map(Arg::Var).into_iter().chain(args))))
    }
}

/// An `int` literal serves for any other number.
fn converted(arg: Arg, wanted: Type) -> Arg {
    match (&arg, wanted.primitive().filter(|primitive| *primitive != Primitive::Boolean)) {
        (Arg::Literal(Literal::Int(value)), Some(primitive)) => {
            Arg::Literal(Literal::integer(primitive, (*value).into()))
        }
        _ => arg,
    }
}

fn literal(text: &str) -> Option<Literal> {
    let number = |suffixes: &[char]| text.strip_suffix(suffixes).and_then(|digits| digits.parse::<f64>().ok());
    match text {
        "null" => Some(Literal::Null),
        "true" | "false" => Some(Literal::Boolean(text == "true")),
        // JSON has the escapes of Java that matter here.
        _ if text.starts_with('"') => Some(Literal::text(&serde_json::from_str::<String>(text).ok()?)),
        _ => (text.parse().ok().map(Literal::Int))
            .or_else(|| text.strip_suffix(['L', 'l'])?.parse().ok().map(Literal::Long))
            .or_else(|| Some(Literal::decimal(Primitive::Float, number(&['f', 'F'])?)))
            .or_else(|| Some(Literal::decimal(Primitive::Double, text.parse().ok()?))),
    }
}
