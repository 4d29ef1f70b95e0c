//! Spells mocks: in Mockito's words where the project has it, and else through [`super::fakes`].

use java::api::Type;
use model::sequence::{
    Action, Arg, FAKE_ARGUMENT, FAKE_CALLS, FAKE_ECHOES, FAKE_MAKER, FAKE_RETURNS, FAKE_THROWS,
    MockCall, Reply, Statement,
};

use super::calls::{Context, Speller};
use super::fakes;

const MOCKITO: &str = "org.mockito.Mockito";
const MATCHERS: &str = "org.mockito.ArgumentMatchers";

/// The position of an argument, and the name of the captor that takes it.
type Captor<'c> = (usize, &'c str);

impl Speller<'_, '_> {
    /// Takes a statement that makes a mock, or is about one.
    pub fn mocking(&mut self, statement: &Statement) -> String {
        if !self.catalog.has_mockito() {
            return self.faking(statement);
        }
        match &statement.op.action {
            Action::Answer(call, reply) => self.stubbing(statement, call, *reply),
            Action::Mock => {
                let maker = self.imports.member(MOCKITO, "mock");
                format!(
                    "{maker}({}.class)",
                    self.imports.ty(statement.op.output.erased())
                )
            }
            // Mockito has no expression for these, so this serves only in a message.
            _ => self.faking(statement),
        }
    }

    fn faking(&mut self, statement: &Statement) -> String {
        fakes::offer(self.imports);
        let (helper, position) = match &statement.op.action {
            Action::Answer(_, Reply::Returns(_)) => (FAKE_RETURNS, None),
            Action::Answer(_, Reply::Throws) => (FAKE_THROWS, None),
            Action::Answer(_, Reply::Echoes(position)) => (FAKE_ECHOES, Some(position)),
            Action::Argument(_, position) => (FAKE_ARGUMENT, Some(position)),
            Action::Calls(_) => (FAKE_CALLS, None),
            _ => {
                return format!(
                    "{FAKE_MAKER}({}.class)",
                    self.imports.ty(statement.op.output.erased())
                );
            }
        };
        let mut args: Vec<String> = statement
            .args
            .iter()
            .map(|arg| self.arg(arg, Context::Free))
            .collect();
        let method = statement
            .op
            .mocked_member()
            .map(|member| format!("\"{}\"", member.name));
        args.splice(
            1..1,
            method.into_iter().chain(position.map(usize::to_string)),
        );
        format!("{helper}({})", args.join(", "))
    }

    fn stubbing(&mut self, statement: &Statement, call: &MockCall, reply: Reply) -> String {
        let mock = self.arg(&statement.args[0], Context::Free);
        let invocation = self.matched_call(statement, call, None);
        let values = statement.args[1 + call.key_count()..].iter();
        let values = values
            .map(|value| self.arg(value, Context::Typed))
            .collect::<Vec<_>>()
            .join(", ");
        let answer = match reply {
            // This form serves for a method without a result too.
            Reply::Throws => {
                let start = self.imports.member(MOCKITO, "doThrow");
                return format!("{start}({values}).when({mock}).{invocation}");
            }
            Reply::Returns(_) => format!("thenReturn({values})"),
            Reply::Echoes(position) => format!("thenAnswer(x -> x.getArgument({position}))"),
        };
        format!(
            "{}({mock}.{invocation}).{answer}",
            self.imports.member(MOCKITO, "when")
        )
    }

    /// Mockito's `verify`, if the argument counts the calls of one of its mocks.
    pub fn verification(&mut self, count: &Arg, expected: i64) -> Option<String> {
        let statement = &self.sequence[count.var()?];
        let is_verified =
            matches!(statement.op.action, Action::Calls(_)) && self.catalog.has_mockito();
        is_verified.then(|| self.verify(statement, Some(expected), None))
    }

    /// Declares a captor for an argument, and has it take one. `counted` is a statement that counts
    /// such calls, with the number that it is to give.
    pub fn capture(
        &mut self,
        index: usize,
        position: usize,
        name: &str,
        counted: Option<(usize, i64)>,
    ) -> String {
        let ty = self.sequence[index].op.output;
        let captor = self.imports.class("org.mockito.ArgumentCaptor");
        let (generic, erased) = (self.imports.ty(ty), self.imports.ty(ty.erased()));
        let statement = &self.sequence[counted.map_or(index, |(count, _)| count)];
        let verification = self.verify(
            statement,
            counted.map(|(_, times)| times),
            Some((position, name)),
        );
        self.variables[index] = Some(format!("{name}.getValue()"));
        format!("{captor}<{generic}> {name} = {captor}.forClass({erased}.class);\n{verification}")
    }

    fn verify(
        &mut self,
        statement: &Statement,
        times: Option<i64>,
        captor: Option<Captor>,
    ) -> String {
        let mut mode = |name| self.imports.member(MOCKITO, name);
        let mode = match times {
            None => format!(", {}()", mode("atLeastOnce")),
            Some(0) => format!(", {}()", mode("never")),
            Some(1) => String::new(),
            Some(count) => format!(", {}({count})", mode("times")),
        };
        let verify = self.imports.member(MOCKITO, "verify");
        let mock = self.arg(&statement.args[0], Context::Free);
        let call = statement.op.mock_call().expect("it is about a mock");
        format!(
            "{verify}({mock}{mode}).{};",
            self.matched_call(statement, call, captor)
        )
    }

    /// The call with its keys, and matchers for the other arguments. Mockito takes no mix of
    /// matchers and plain values.
    fn matched_call(
        &mut self,
        statement: &Statement,
        call: &MockCall,
        captor: Option<Captor>,
    ) -> String {
        let (mock, member) = (statement.op.inputs[0], call.member);
        let members = self.catalog.members(mock);
        let namesakes = members.iter().filter(|found| {
            (found.member.name, found.member.parameters.len())
                == (member.name, member.parameters.len())
        });
        let is_overloaded = namesakes.count() > 1;
        let seen = self.catalog.mocked_method(mock, member);
        let parameters = seen
            .as_ref()
            .map_or(&member.erased_parameters[..], |op| op.parameters());
        let is_plain = captor.is_none() && call.key_count() == parameters.len();
        let mut args = Vec::new();
        for (position, ty) in parameters.iter().enumerate() {
            let key = call
                .input_for(position)
                .map(|input| self.arg(&statement.args[input], Context::Free));
            args.push(match (captor, key) {
                (Some((captured, name)), _) if captured == position => format!("{name}.capture()"),
                (_, Some(key)) if is_plain => key,
                (_, Some(key)) => format!("{}({key})", self.imports.member(MATCHERS, "eq")),
                (_, None) => self.any(*ty, is_overloaded),
            });
        }
        format!("{}({})", member.name, args.join(", "))
    }

    /// Only an overload needs a matcher to name its type.
    fn any(&mut self, ty: Type, is_overloaded: bool) -> String {
        let (name, class) = match ty.primitive().map(|primitive| primitive.keyword()) {
            Some(keyword) => (
                format!("any{}", super::words::capitalised(keyword)),
                String::new(),
            ),
            None if is_overloaded => (
                "nullable".into(),
                format!("{}.class", self.imports.ty(ty.erased())),
            ),
            None => ("any".into(), String::new()),
        };
        format!("{}({class})", self.imports.member(MATCHERS, &name))
    }
}
