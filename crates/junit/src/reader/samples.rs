//! Reads the annotated classes that this tool has written into a test class.

use java::api::{Name, Type};
use model::sequence::{Element, Literal, Mark, Place, Property, SAMPLE_SUFFIX, Sample, Start};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::source::TestClass;
use super::syntax::{annotations, element_values, parts_of};

impl<'s> Interpreter<'_, 's> {
    /// `None` unless the node makes or names such a class.
    pub fn sample(&mut self, node: Node<'s>) -> Read<Option<Value<'s>>> {
        let (is_object, written) = match node.kind() {
            "class_literal" => (false, self.text(node).trim_end_matches(".class")),
            "object_creation_expression" => (true, self.field_text(node, "type")),
            _ => return Ok(None),
        };
        let stem = written.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if !stem.ends_with(SAMPLE_SUFFIX) || !self.frame.class.unit.is_generated() {
            return Ok(None);
        }
        let name = format!("{}${written}", self.frame.class.name);
        let Some(class) = self.sources.class(name.as_str().into()) else {
            return Ok(None);
        };
        let sample = self.declared_sample(class)?;
        let op = self.catalog.sample(sample, is_object);
        let op = op.ok_or_else(|| self.unsupported(node))?;
        self.add(node, &op, []).map(Some)
    }

    fn declared_sample(&self, class: TestClass<'s>) -> Read<Sample> {
        let mut properties = Vec::new();
        for field in class.members("field_declaration") {
            let declarator = self.child(field, "declarator")?;
            let mark = self.marks_on(field)?.pop();
            properties.push(Property {
                name: self.field_text(declarator, "name").into(),
                ty: self.ty(self.child(field, "type")?)?,
                start: self.start(declarator)?,
                mark: mark.map(|mark| (Place::Field, mark)),
            });
        }
        for method in class.methods() {
            let (place, verb) = if method.parameters().is_empty() {
                (Place::Getter, "get")
            } else {
                (Place::Setter, "set")
            };
            let mut all = properties.iter_mut();
            let property = all.find(|one| one.accessor(verb) == method.name());
            let property = property.ok_or_else(|| self.unsupported(method.node))?;
            property.mark = self.marks_on(method.node)?.pop().map(|mark| (place, mark));
        }
        let marks = self.marks_on(class.node)?;
        Ok(Sample { marks, properties })
    }

    fn start(&self, declarator: Node<'s>) -> Read<Start> {
        let Some(value) = declarator.child_by_field_name("value") else {
            return Ok(Start::Default);
        };
        if value.kind() != "object_creation_expression" {
            return self.plain_literal(value).map(Start::Literal);
        }
        let class = self.ty(self.child(value, "type")?)?.class_name();
        class.map(Start::New).ok_or_else(|| self.unsupported(value))
    }

    fn plain_literal(&self, node: Node<'s>) -> Read<Literal> {
        super::constants::literal(node.kind(), self.text(node))
            .ok_or_else(|| self.unsupported(node))
    }

    fn marks_on(&self, declaration: Node<'s>) -> Read<Vec<Mark>> {
        let annotations = annotations(declaration).into_iter();
        annotations.map(|node| self.declared_mark(node)).collect()
    }

    fn declared_mark(&self, node: Node<'s>) -> Read<Mark> {
        let class = self.class_named(self.field_text(node, "name"));
        let class = class.and_then(|name| self.catalog.api.class(name));
        let class = class.ok_or_else(|| self.unknown(node))?;
        let mut elements = Vec::new();
        for argument in parts_of(node, "arguments") {
            let (key, value): (Name, _) = match argument.child_by_field_name("key") {
                Some(key) => (self.text(key).into(), self.child(argument, "value")?),
                None => ("value".into(), argument),
            };
            let declared = class.members.iter().find(|member| member.name == key);
            let ty = declared
                .ok_or_else(|| self.unknown(argument))?
                .erased_result;
            elements.push((key, self.declared_element(value, ty)?));
        }
        Ok(Mark {
            annotation: class.name,
            elements,
        })
    }

    fn declared_element(&self, node: Node<'s>, ty: Type) -> Read<Element> {
        if let Some(component) = ty.component() {
            let items = element_values(node).into_iter();
            let items = items.map(|item| self.declared_element(item, component));
            return items.collect::<Read<_>>().map(Element::List);
        }
        Ok(match node.kind() {
            "class_literal" => Element::Class(self.class_literal_type(node)?),
            "field_access" => Element::Constant(ty, self.field_text(node, "field").into()),
            _ => Element::Literal(self.plain_literal(node)?),
        })
    }
}
