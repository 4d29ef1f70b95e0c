//! Prints an annotated class of the test's own. The harness's `SampleClass` makes the same.

use java::api::simple_name;
use model::sequence::{Element, Mark, Place, Property, SAMPLE_SUFFIX, Sample, Start};

use super::calls::Speller;
use super::helpers::declare;
use super::literal;

impl Speller<'_, '_> {
    /// Offers the class as a helper, and returns the expression for it or for an object of it.
    pub fn sample(&mut self, sample: &Sample, is_object: bool) -> String {
        let first = sample.all_marks().next();
        let stem = first.map_or("", |mark| simple_name(&mark.annotation));
        let head: String = sample
            .marks
            .iter()
            .map(|one| self.mark(one) + "\n")
            .collect();
        let mut body = String::new();
        for property in &sample.properties {
            body += &self.field(property);
        }
        for property in &sample.properties {
            body += &self.accessor(property);
        }
        let source = |name: &str| format!("{head}public static class {name} {{\n{body}}}");
        let name = declare(self.imports, &format!("{stem}{SAMPLE_SUFFIX}"), "", source);
        if is_object {
            format!("new {name}()")
        } else {
            format!("{name}.class")
        }
    }

    fn field(&mut self, property: &Property) -> String {
        let mark = match &property.mark {
            Some((Place::Field, mark)) => format!("    {}\n", self.mark(mark)),
            _ => String::new(),
        };
        let start = match &property.start {
            Start::Default => String::new(),
            Start::Literal(value) => format!(" = {}", self.literal(value)),
            Start::New(class) => format!(" = new {}<>()", self.imports.class(class)),
        };
        let ty = self.imports.ty(property.ty);
        format!("{mark}    public {ty} {}{start};\n", property.name)
    }

    fn accessor(&mut self, property: &Property) -> String {
        let (ty, name) = (self.imports.ty(property.ty), property.name);
        let (mark, head, body) = match &property.mark {
            Some((Place::Getter, mark)) => {
                let head = format!("{ty} {}()", property.accessor("get"));
                (mark, head, format!("return {name};"))
            }
            Some((Place::Setter, mark)) => {
                let head = format!("void {}({ty} {name})", property.accessor("set"));
                (mark, head, format!("this.{name} = {name};"))
            }
            _ => return String::new(),
        };
        let mark = self.mark(mark);
        format!("\n    {mark}\n    public {head} {{\n        {body}\n    }}\n")
    }

    fn mark(&mut self, mark: &Mark) -> String {
        let name = self.imports.class(&mark.annotation);
        match &mark.elements[..] {
            [] => format!("@{name}"),
            [(key, only)] if key == "value" => format!("@{name}({})", self.element(only)),
            elements => {
                let pairs = elements.iter();
                let pairs = pairs.map(|(key, value)| format!("{key} = {}", self.element(value)));
                format!("@{name}({})", pairs.collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn element(&mut self, element: &Element) -> String {
        match element {
            Element::Literal(value) => {
                literal::literal(value, &mut |class| self.imports.class(class))
            }
            Element::Constant(ty, name) => format!("{}.{name}", self.imports.ty(*ty)),
            Element::Class(ty) => format!("{}.class", self.imports.ty(*ty)),
            Element::List(items) if items.len() == 1 => self.element(&items[0]),
            Element::List(items) => {
                let items: Vec<String> = items.iter().map(|item| self.element(item)).collect();
                format!("{{{}}}", items.join(", "))
            }
        }
    }
}
