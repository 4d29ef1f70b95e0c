//! Spells a stub as a lambda, or as an anonymous class.

use java::api::Primitive;
use model::sequence::{Answer, STUB_EXCEPTION, Statement, Stub, StubMethod};

use super::calls::{Context, Speller};

impl Speller<'_, '_> {
    pub fn stub(&mut self, statement: &Statement, stub: &Stub) -> String {
        if let [method] = &stub.methods[..]
            && stub.is_lambda()
            && self.imports.release >= 8
        {
            let names = self.parameter_names(method);
            let body = self
                .answer(statement, method, &names)
                .unwrap_or("{}".into());
            return if let [only] = &names[..] {
                format!("{only} -> {body}")
            } else {
                format!("({}) -> {body}", names.join(", "))
            };
        }
        let for_super = &statement.args[..stub
            .constructor
            .map_or(0, |constructor| constructor.parameters.len())];
        let for_super: Vec<String> = for_super
            .iter()
            .map(|arg| self.arg(arg, Context::Free))
            .collect();
        let mut text = format!(
            "new {}({}) {{",
            self.imports.ty(statement.op.output),
            for_super.join(", ")
        );
        for method in &stub.methods {
            let names = self.parameter_names(method);
            let parameters: Vec<String> = method
                .parameters
                .iter()
                .zip(&names)
                .map(|(ty, name)| format!("{} {name}", self.imports.ty(*ty)))
                .collect();
            let body = match self.answer(statement, method, &names) {
                None => "{}".into(),
                Some(block) if method.answer == Answer::Throws => block.replace('\n', "\n    "),
                Some(value) => format!("{{\n        return {value};\n    }}"),
            };
            let marker = self.imports.class("java.lang.Override");
            let result = self.imports.ty(method.result);
            text += &format!(
                "\n    @{marker}\n    public {result} {}({}) {body}",
                method.declarations[0].name,
                parameters.join(", ")
            );
        }
        text + if stub.methods.is_empty() { "}" } else { "\n}" }
    }

    /// Those of the declaration, unless one is a variable's too. No variable of a test is named with
    /// one letter.
    fn parameter_names(&self, method: &StubMethod) -> Vec<String> {
        let declared = &method.declarations[0].parameter_names;
        let is_free = |name: &java::api::Name| {
            name.len() > 1
                && !self
                    .variables
                    .iter()
                    .flatten()
                    .any(|taken| taken == name.as_str())
        };
        if declared.len() == method.parameters.len() && declared.iter().all(is_free) {
            return declared.iter().map(|name| name.to_string()).collect();
        }
        let first = if method.parameters.len() <= 3 {
            'x'
        } else {
            'a'
        };
        (first..)
            .take(method.parameters.len())
            .map(String::from)
            .collect()
    }

    fn answer(
        &mut self,
        statement: &Statement,
        method: &StubMethod,
        names: &[String],
    ) -> Option<String> {
        Some(match method.answer {
            Answer::Nothing => return None,
            Answer::Throws => format!(
                "{{\n    throw new {}();\n}}",
                self.imports.class(STUB_EXCEPTION)
            ),
            Answer::Input(input) => self.arg(&statement.args[input], Context::Typed),
            Answer::Parameter(parameter) => names[parameter].clone(),
            Answer::Compare { parameter, input } => {
                let value = self.arg(&statement.args[input], Context::Free);
                comparison(method, parameter, &names[parameter], &value)
            }
        })
    }
}

/// A test for equality if the method returns a truth, and else a difference, as of a comparator.
fn comparison(method: &StubMethod, parameter: usize, name: &str, value: &str) -> String {
    if method.result.primitive() != Some(Primitive::Boolean) {
        return match value.strip_prefix('-') {
            Some(positive) => format!("{name} + {positive}"),
            None => format!("{name} - {value}"),
        };
    }
    if method.parameters[parameter].is_reference() {
        format!("{value}.equals({name})")
    } else {
        format!("{name} == {value}")
    }
}
