//! Reads the fields of the test's own classes.

use java::api::Type;
use tree_sitter::Node;

use super::constants::default_of;
use super::interpreter::{Interpreter, Read, Value};
use super::source::TestClass;
use super::syntax::annotations;

#[derive(Clone, Copy)]
pub struct Field<'s> {
    pub class: TestClass<'s>,
    /// Its name and its first value.
    pub declarator: Node<'s>,
    /// Its modifiers and its type.
    pub declaration: Node<'s>,
}

impl<'s> Field<'s> {
    /// That of the first of the classes which has one.
    pub fn named(classes: &[TestClass<'s>], name: &str) -> Option<Self> {
        classes.iter().find_map(|class| class.field(name))
    }

    fn name(&self) -> &'s str {
        self.class.unit.field_text(self.declarator, "name")
    }
}

impl<'s> Interpreter<'_, 's> {
    /// A field gets its first value when it is first used, which leaves out those that a test does
    /// not need.
    pub fn field_value(&mut self, field: Field<'s>) -> Read<Value<'s>> {
        let key = (field.class.name, field.name());
        if let Some(known) = self.fields.get(&key) {
            return Ok(known.clone());
        }
        let start = self.reading.sequence.len();
        let value = self.inside(field.class, Vec::new(), |reader| {
            reader.guarding(false, |reader| reader.first_value(field))
        })?;
        // What a method has made for a field goes by the field's name, and not by the method's own.
        if let Value::Var(var, _) = value
            && var >= start
        {
            self.rename(var, field.name());
        }
        self.fields.insert(key, value.clone());
        Ok(value)
    }

    fn first_value(&mut self, field: Field<'s>) -> Read<Value<'s>> {
        let (name, ty) = (field.name(), self.type_of_field(field));
        if let Some(value) = field.declarator.child_by_field_name("value") {
            return self.initial_value(value, ty, name);
        }
        let injects = |annotation: &Node| !self.text(*annotation).contains("Suppress");
        if annotations(field.declaration).iter().any(injects) {
            return Err(self.skip(
                field.declarator,
                format!("a framework sets the field {name}"),
            ));
        }
        Ok(self.as_declared(Value::of(default_of(ty)), ty))
    }

    pub fn assign_field(&mut self, field: Field<'s>, value: Value<'s>) -> Read<Value<'s>> {
        let ty = self.inside(field.class, Vec::new(), |reader| {
            Ok(reader.type_of_field(field))
        })?;
        self.name(&value, field.name());
        let value = self.as_declared(value, ty);
        self.fields
            .insert((field.class.name, field.name()), value.clone());
        Ok(value)
    }

    /// Call it inside the field's class.
    fn type_of_field(&self, field: Field<'s>) -> Option<Type> {
        self.declared_type(field.declaration, field.declarator)
    }
}
