//! Spells the write of a field that a framework would make: in Spring's words where the project has them.

use java::api::Member;
use model::sequence::{FIELD_SETTER, Statement};

use super::calls::{Context, Speller};

const SPRING_FIELDS: &str = "org.springframework.test.util.ReflectionTestUtils";

const SET_FIELD: &str = "// Sets a field as the framework would.
private static void setField({java.lang.Object} target, {java.lang.String} name, {java.lang.Object} value) {
    for ({java.lang.Class}<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
        try {
            {java.lang.reflect.Field} field = type.getDeclaredField(name);
            field.setAccessible(true);
            field.set(target, value);
            return;
        } catch ({java.lang.ReflectiveOperationException} inherited) {
            // It may be a superclass's.
        }
    }
    throw new {java.lang.IllegalArgumentException}(name);
}";

impl Speller<'_, '_> {
    /// The write of a field that the test cannot assign to.
    pub fn injection(&mut self, statement: &Statement, field: &Member) -> String {
        if self.catalog.api.class(SPRING_FIELDS.into()).is_some() {
            self.imports.member(SPRING_FIELDS, FIELD_SETTER);
        } else {
            self.imports.helper(FIELD_SETTER, SET_FIELD);
        }
        let [target, value] =
            [0, 1].map(|position| self.arg(&statement.args[position], Context::Free));
        format!("{FIELD_SETTER}({target}, \"{}\", {value})", field.name)
    }
}
