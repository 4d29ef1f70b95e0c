//! Appends the code of a rule to a sequence, in which its names stand for values of that sequence.

use java::api::Type;
use model::sequence::{Arg, Catalog, Expr, MOST_STATEMENTS, Sequence};

use super::interpreter::{Interpreter, Value};
use super::source::{TestSources, Unit};
use super::syntax::parts_of;

/// Statements that have been parsed once, to be read many times.
pub struct Fragment(TestSources);

/// A name, its value, and the type that the code sees it as.
pub type Binding = (String, Arg, Type);

impl Fragment {
    pub fn new(statements: &str, package: &str) -> Self {
        let head = if package.is_empty() {
            String::new()
        } else {
            format!("package {package};")
        };
        let text = format!("{head} class Fragment {{ Object code() {{ {statements} }} }}");
        Self(TestSources::new(vec![Unit::parse("a rule".into(), text)]))
    }

    /// The longer sequence, and the value that the code returns, if any. `None` if a part of it
    /// cannot be read, or is no call that a test could make.
    pub fn after(
        &self,
        catalog: &Catalog,
        sequence: &Sequence,
        bindings: &[Binding],
    ) -> Option<(Sequence, Expr)> {
        let class = *self.0.units()[0].classes().first()?;
        let method = class.methods().next()?;
        let mut reader = Interpreter::new(catalog, &self.0, method, true);
        reader.reading.sequence = sequence.clone();
        for (name, arg, ty) in bindings {
            let value = match arg {
                Arg::Literal(literal) if ty.is_plain() => {
                    Value::Literal(literal.clone(), Some(*ty))
                }
                Arg::Literal(literal) => {
                    Value::Literal(literal.clone(), literal.static_type().or(Some(*ty)))
                }
                Arg::Var(var) => Value::Var(*var, sequence[*var].op.output),
            };
            reader.frame.declare(name, value, Some(*ty));
        }
        reader.block(parts_of(method.node, "body")).ok()?;
        let is_whole = reader.passed_over.as_ref().is_some_and(Vec::is_empty);
        let mut longer = reader.reading.sequence;
        for statement in longer.iter_mut() {
            statement.author.take_if(|author| author.variable.is_none());
        }
        let fits = longer.len() < MOST_STATEMENTS && catalog.policy.admits(&longer);
        (is_whole && fits).then(|| (longer, reader.frame.result.expr()))
    }
}
