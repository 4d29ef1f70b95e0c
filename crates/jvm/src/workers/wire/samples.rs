//! An annotated class on the wire. The harness's `SampleClass` reads it.

use java::api::{Shape, Type};
use model::sequence::{Element, Mark, Sample, Start};

use super::Writer;

impl Writer {
    pub(super) fn sample(&mut self, sample: &Sample) {
        self.u64(sample.digest());
        self.u32(sample.marks.len() as u32);
        for mark in &sample.marks {
            self.mark(mark);
        }
        self.u32(sample.properties.len() as u32);
        for property in &sample.properties {
            self.text(&property.name);
            self.text(&property.ty.descriptor());
            self.text(&signature(property.ty));
            match &property.start {
                Start::Default => self.u8(0),
                Start::Literal(value) => {
                    self.u8(1);
                    self.literal(value);
                }
                Start::New(class) => {
                    self.u8(2);
                    self.text(&Type::named(class).descriptor());
                }
            }
            self.u8(property.mark.is_some());
            if let Some((place, mark)) = &property.mark {
                self.u8(*place as u8);
                self.mark(mark);
            }
        }
    }

    fn mark(&mut self, mark: &Mark) {
        self.text(&Type::named(&mark.annotation).descriptor());
        self.u32(mark.elements.len() as u32);
        for (name, element) in &mark.elements {
            self.text(name);
            self.element(element);
        }
    }

    fn element(&mut self, element: &Element) {
        match element {
            Element::Literal(value) => {
                self.u8(0);
                self.literal(value);
            }
            Element::Constant(ty, name) => {
                self.u8(1);
                self.text(&ty.descriptor());
                self.text(name);
            }
            Element::Class(ty) => {
                self.u8(2);
                self.text(&ty.descriptor());
            }
            Element::List(items) => {
                self.u8(3);
                self.u32(items.len() as u32);
                for item in items {
                    self.element(item);
                }
            }
        }
    }
}

/// The descriptor with the type's arguments.
fn signature(ty: Type) -> String {
    match ty.shape() {
        Shape::Class(name, arguments) if !arguments.is_empty() => {
            let arguments: String = arguments.iter().map(|one| signature(*one)).collect();
            format!("L{}<{arguments}>;", name.replace('.', "/"))
        }
        _ => ty.descriptor(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_has_the_arguments_of_a_generic_type() {
        let list = Type::class("java.util.List".into(), vec![Type::named("a.B")]);
        assert_eq!(signature(list), "Ljava/util/List<La/B;>;");
        assert_eq!(signature(Type::named("a.B").array()), "[La/B;");
    }
}
