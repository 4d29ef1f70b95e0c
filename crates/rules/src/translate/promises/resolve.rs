//! Gives the names in a comment's code their meaning: `args[0]` for a parameter, `receiver` for the
//! object, and a class's full name.

use java::javadoc::Class;
use tree_sitter::Node;

use super::snippet::with_dots;
use crate::spec::expression::Names;
use crate::spec::{Code, Syntax};
use crate::translate::scope::Scope;

/// Whether the code may speak of the documented call's receiver and arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    OfCall,
    /// As in an example, which makes its own objects.
    Closed,
}

struct Resolver<'a> {
    scope: &'a Scope<'a>,
    context: Context,
    syntax: &'a Syntax,
    locals: Vec<&'a str>,
}

pub fn source_name(class: &Class) -> String {
    class.name.replace('$', ".")
}

/// `None` if it is not Java, or a name means nothing.
pub fn resolved(scope: &Scope, text: &str, context: Context) -> Option<Code> {
    let text = match text.trim().strip_prefix("this(") {
        Some(rest) => format!("new {}({rest}", scope.family.class().simple_name()),
        None => text.to_owned(),
    };
    let code = Code::parse(&with_dots(&text)).ok()?;
    let syntax = code.syntax()?;
    let nodes = syntax.nodes();
    let declared = nodes.iter().filter(|node| is_declared(**node));
    let resolver = Resolver {
        scope,
        context,
        syntax: &syntax,
        locals: declared.map(|node| syntax.text(*node)).collect(),
    };
    let names = nodes.into_iter().filter(|node| node.child_count() == 0);
    let mut meanings: Vec<_> = names.map(|node| (node, resolver.meaning(node))).collect();
    resolver.guess_unknown(&mut meanings);
    // On one line, and without its comments.
    let (mut statements, mut end) = (String::new(), 0);
    for (node, meaning) in meanings {
        statements += &on_one_line(&syntax.source[end..node.start_byte()]);
        statements += &meaning?;
        end = node.end_byte();
    }
    code.rewritten(&(statements + &on_one_line(&syntax.source[end..])))
}

fn on_one_line(text: &str) -> String {
    let mut letters: Vec<char> = text.replace(char::is_whitespace, " ").chars().collect();
    letters.dedup_by(|next, last| *next == ' ' && *last == ' ');
    letters.into_iter().collect()
}

fn is_field(node: Node, kind: &str, field: &str) -> bool {
    let parent = node.parent().filter(|parent| parent.kind() == kind);
    parent.is_some_and(|parent| parent.child_by_field_name(field) == Some(node))
}

fn is_declared(node: Node) -> bool {
    let is_listed = node
        .parent()
        .is_some_and(|it| it.kind() == "inferred_parameters");
    let declarations = [
        "variable_declarator",
        "enhanced_for_statement",
        "formal_parameter",
    ];
    is_listed
        || is_field(node, "lambda_expression", "parameters")
        || declarations.iter().any(|kind| is_field(node, kind, "name"))
}

impl Resolver<'_> {
    fn receiver(&self) -> Option<String> {
        let is_there = self.context == Context::OfCall && self.scope.has_receiver();
        is_there.then(|| "receiver".to_owned())
    }

    fn class(&self, name: &str) -> Option<String> {
        let binary = self.scope.class(name)?;
        Some(binary.replace('$', "."))
    }

    fn meaning(&self, node: Node) -> Option<String> {
        let name = self.syntax.text(node);
        let follows_dot = self.syntax.source[..node.start_byte()]
            .trim_end()
            .ends_with(['.', ':'])
            && node.parent().is_some_and(|parent| {
                parent.named_child(0) != Some(node)
                    && !parent.kind().contains("statement")
                    && parent.kind() != "ternary_expression"
            });
        match node.kind() {
            "this" => self.receiver(),
            "super" => None,
            _ if node.is_extra() => Some(String::new()),
            // The code is about other objects, and only shows how they relate.
            _ if is_field(node, "assignment_expression", "left")
                && !self.locals.contains(&name) =>
            {
                None
            }
            _ if follows_dot => Some(name.to_owned()),
            "type_identifier" => self.class(name).or(Some(name.to_owned())),
            "identifier" if is_field(node, "method_invocation", "name") => self.own_method(node),
            "identifier" => self.variable(node),
            _ => Some(name.to_owned()),
        }
    }

    fn own_method(&self, node: Node) -> Option<String> {
        let name = self.syntax.text(node);
        let count = node
            .parent()?
            .child_by_field_name("arguments")?
            .named_child_count();
        let family = self.scope.family;
        let method = family
            .taking(name, count)
            .or_else(|| family.declarations(name).next())?;
        let owner = if method.is_static {
            source_name(family.class())
        } else {
            self.receiver()?
        };
        Some(format!("{owner}.{name}"))
    }

    fn variable(&self, node: Node) -> Option<String> {
        let name = self.syntax.text(node);
        if self.locals.contains(&name) {
            return Some(name.to_owned());
        }
        if let Some(argument) = self.scope.variable(name) {
            return (self.context == Context::OfCall).then(|| argument.to_string());
        }
        let rest = &self.syntax.source[node.start_byte()..];
        let is_owner = rest[name.len()..].starts_with(['.', ':']);
        if name.starts_with(char::is_uppercase) {
            let is_constant = name.len() > 1 && !name.contains(char::is_lowercase);
            let constant = || format!("{}.{name}", source_name(self.scope.family.class()));
            return match self.class(name) {
                _ if !is_owner => is_constant.then(constant),
                None if is_constant => Some(constant()),
                class => class.or(Some(name.to_owned())),
            };
        }
        let path = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '.');
        let mut segments = path.take(1).flat_map(|path| path.split('.')).skip(2);
        let is_package = segments.any(|segment| segment.starts_with(char::is_uppercase));
        is_package.then(|| name.to_owned())
    }

    /// Comments call the receiver `list`, and a parameter by an older name.
    fn guess_unknown(&self, meanings: &mut [(Node, Option<String>)]) {
        if self.context == Context::Closed {
            return;
        }
        let mut unused: Vec<String> = (0..self.scope.params().len())
            .map(|index| format!("args[{index}]"))
            .filter(|name| {
                meanings
                    .iter()
                    .all(|(_, known)| known.as_ref() != Some(name))
            })
            .collect();
        let mut unknown: Vec<&str> = Vec::new();
        for (node, _) in meanings.iter().filter(|(_, known)| known.is_none()) {
            let name = self.syntax.text(*node);
            let is_assigned = is_field(*node, "assignment_expression", "left");
            if is_assigned
                || is_field(*node, "method_invocation", "name")
                || node.kind() != "identifier"
            {
                return;
            }
            if !unknown.contains(&name) {
                unknown.push(name);
            }
        }
        let has_receiver = |(_, known): &(Node, Option<String>)| {
            known.as_ref().is_some_and(|it| it.starts_with("receiver"))
        };
        if unknown.len() > unused.len() && !meanings.iter().any(has_receiver) {
            unused.splice(..0, self.receiver());
        }
        if unknown.len() != unused.len() {
            return;
        }
        for (node, known) in meanings.iter_mut().filter(|(_, known)| known.is_none()) {
            let place = unknown
                .iter()
                .position(|name| *name == self.syntax.text(*node));
            *known = place.map(|place| unused[place].clone());
        }
    }
}
