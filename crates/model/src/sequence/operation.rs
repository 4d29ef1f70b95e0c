//! What one statement does, with every type variable resolved.

use std::rc::Rc;
use std::sync::Arc;

use java::api::{Api, Inherited, Member, MemberKind, Type, Visibility};

use super::{Fixture, MockCall, Reply, Sample};

/// The name of the helper method that copies an object by serialisation.
pub const SERIAL_COPY: &str = "serialCopy";

pub const STUB_EXCEPTION: &str = "java.lang.IllegalStateException";

pub type Op = Rc<Operation>;

#[derive(Debug)]
pub struct Operation {
    /// Dense, and given out by the [`super::Catalog`] in the order of first use.
    pub id: usize,
    pub action: Action,
    /// The receiver first, if there is one. An array has its component type, for any number of
    /// inputs.
    pub inputs: Vec<Type>,
    pub output: Type,
    /// What undoes it after the test: a method of its result, or else a static one.
    pub tear_down: Option<&'static Member>,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// A constructor, a method, or the read of a field.
    Call {
        member: &'static Member,
        type_arguments: Vec<Type>,
    },
    WriteField(&'static Member),
    Array,
    ClassLiteral(Type),
    /// A lambda or an anonymous subclass.
    Stub(Stub),
    /// Reports the present elements of an array or a list. In source it is the variable itself.
    Look,
    /// Serialises its input and reads it back.
    SerialCopy,
    /// To the output's type.
    Cast,
    /// Takes an array and an index, and to write the element, its value too.
    Element,
    /// Makes a mock of the output's type.
    Mock,
    /// Takes a mock, and says what it is to do for these calls from now on.
    Answer(MockCall, Reply),
    /// Takes a mock, and gives how many such calls it has had.
    Calls(MockCall),
    /// Takes a mock, and gives the argument at this position of the last such call.
    Argument(MockCall, usize),
    Fixture(Fixture),
    /// An object of an annotated class, or that class if the output is a `Class`.
    Sample(Arc<Sample>),
}

#[derive(Clone, Debug)]
pub struct Stub {
    /// The abstract class's constructor, which takes the first inputs.
    pub constructor: Option<&'static Member>,
    pub methods: Vec<StubMethod>,
}

#[derive(Clone, Debug)]
pub struct StubMethod {
    /// The nearest declaration first. Each erasure needs a method in the class file.
    pub declarations: Vec<&'static Member>,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub answer: Answer,
}

/// What a stub's method returns, in terms of the statement's inputs and the method's own
/// parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Nothing,
    Input(usize),
    Parameter(usize),
    /// A new [`STUB_EXCEPTION`] is thrown. Only a lambda does this.
    Throws,
    /// For a boolean result: whether the two are equal. For a number: the parameter less the input.
    Compare {
        parameter: usize,
        input: usize,
    },
}

impl StubMethod {
    /// One that returns nothing yet.
    pub fn for_member(
        api: &Api,
        Inherited {
            member,
            owner,
            overrides,
        }: &Inherited,
    ) -> Self {
        let bindings = api.bindings(*owner);
        let mut declarations = vec![*member];
        for base in overrides {
            if declarations
                .iter()
                .all(|known| known.descriptor != base.descriptor)
            {
                declarations.push(base);
            }
        }
        let parameters = member
            .parameters
            .iter()
            .map(|parameter| parameter.substitute(&bindings))
            .collect();
        Self {
            declarations,
            parameters,
            result: member.result.substitute(&bindings),
            answer: Answer::Nothing,
        }
    }
}

impl Stub {
    pub fn throws(&self) -> bool {
        self.methods
            .iter()
            .any(|method| method.answer == Answer::Throws)
    }

    pub fn is_lambda(&self) -> bool {
        let [only] = &self.methods[..] else {
            return false;
        };
        let method = only.declarations[0];
        self.constructor.is_none() && method.is_abstract && method.type_parameters.is_empty()
    }
}

impl Operation {
    pub fn member(&self) -> Option<&'static Member> {
        match self.action {
            Action::Call { member, .. } | Action::WriteField(member) => Some(member),
            _ => None,
        }
    }

    pub fn mock_call(&self) -> Option<&MockCall> {
        match &self.action {
            Action::Answer(call, _) | Action::Calls(call) | Action::Argument(call, _) => Some(call),
            _ => None,
        }
    }

    pub fn mocked_member(&self) -> Option<&'static Member> {
        self.mock_call().map(|call| call.member)
    }

    pub fn fixture(&self) -> Option<Fixture> {
        match self.action {
            Action::Fixture(fixture) => Some(fixture),
            _ => None,
        }
    }

    pub fn sample(&self) -> Option<&Sample> {
        match &self.action {
            Action::Sample(sample) => Some(sample),
            _ => None,
        }
    }

    /// Whether it sets state that any later statement may read.
    pub fn is_global(&self) -> bool {
        self.fixture().is_some_and(Fixture::is_global)
            || self.tear_down.is_some_and(|step| step.is_static)
    }

    /// The member's name, or an empty string.
    pub fn name(&self) -> &'static str {
        self.member().map_or("", |member| member.name.as_str())
    }

    pub fn has_receiver(&self) -> bool {
        self.member().is_some_and(Member::has_receiver)
    }

    pub fn receiver_type(&self) -> Option<Type> {
        if !self.has_receiver() {
            return None;
        }
        self.inputs.first().copied()
    }

    pub fn is_constructor(&self) -> bool {
        self.member()
            .is_some_and(|member| member.kind == MemberKind::Constructor)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.action, Action::Array)
    }

    pub fn is_mock(&self) -> bool {
        matches!(self.action, Action::Mock)
    }

    /// Whether it sets a field that a framework would.
    pub fn injects(&self) -> bool {
        let is_injecting =
            |annotation| super::Constraint::of(annotation).is_some_and(|found| found.is_injected);
        self.inputs.len() == 2
            && self
                .member()
                .is_some_and(|member| member.annotations.iter().any(is_injecting))
    }

    pub fn input(&self, position: usize) -> Type {
        self.inputs[if self.is_array() { 0 } else { position }]
    }

    /// The types of the inputs after the receiver.
    pub fn parameters(&self) -> &[Type] {
        &self.inputs[usize::from(self.has_receiver())..]
    }

    /// How much it burdens a reader, without its inputs.
    pub(super) fn complexity(&self) -> u32 {
        match &self.action {
            Action::Call { member, .. }
                if member.owner.starts_with("java.") && !member.has_receiver() =>
            {
                7
            }
            Action::Call { member, .. } => {
                12 + 25 * u32::from(member.visibility < Visibility::Public)
                    + 15 * u32::from(member.is_deprecated)
            }
            Action::Stub(stub) if !stub.is_lambda() => 40 + 10 * stub.methods.len() as u32,
            Action::Stub(stub) if stub.throws() => 24,
            Action::Array => 2,
            Action::Sample(sample) => sample.complexity(),
            Action::Fixture(_) => 6,
            // A real object that is as easy to make shows more.
            Action::Mock => 18,
            Action::Answer(_, Reply::Throws | Reply::Echoes(_)) => 14,
            _ => 10,
        }
    }

    /// Whether the statement matters only for its result.
    pub fn only_reads(&self) -> bool {
        match self.action {
            Action::Call { member, .. } => member.only_reads,
            Action::WriteField(_) | Action::Answer(..) => false,
            Action::Fixture(fixture) => {
                !self.output.is_void() && !fixture.writes_file() && !fixture.is_global()
            }
            Action::Element => !self.output.is_void(),
            _ => true,
        }
    }
}
