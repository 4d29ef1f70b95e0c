//! Writes requests.

use std::path::PathBuf;

use java::api::{MemberKind, Type};
use model::sequence::{
    Action, Answer, Arg, DefaultAnswer, Literal, MockCall, Operation, Reply, StubMethod,
    default_answers,
};

use super::{NONE, NULL, Request, TEXT, THROWS, VARIABLE};

pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn new(request: Request) -> Self {
        Self(vec![request as u8])
    }

    pub fn u8(&mut self, value: impl Into<u8>) {
        self.0.push(value.into());
    }

    pub fn u32(&mut self, value: u32) {
        self.0.extend(value.to_be_bytes());
    }

    pub fn u64(&mut self, value: u64) {
        self.0.extend(value.to_be_bytes());
    }

    fn units(&mut self, units: &[u16]) {
        self.u32(units.len() as u32);
        self.0
            .extend(units.iter().flat_map(|unit| unit.to_be_bytes()));
    }

    pub fn text(&mut self, text: &str) {
        self.units(&text.encode_utf16().collect::<Vec<_>>());
    }

    pub fn texts(&mut self, texts: &[impl AsRef<str>]) {
        self.u32(texts.len() as u32);
        for text in texts {
            self.text(text.as_ref());
        }
    }

    pub fn paths(&mut self, paths: &[PathBuf]) {
        self.texts(
            &paths
                .iter()
                .map(|path| path.to_string_lossy())
                .collect::<Vec<_>>(),
        );
    }

    pub fn arg(&mut self, arg: &Arg) {
        match arg {
            Arg::Var(index) => self.0.extend([VARIABLE, *index as u8]),
            Arg::Literal(literal) => self.literal(literal),
        }
    }

    pub fn literal(&mut self, literal: &Literal) {
        self.u8(match literal.primitive() {
            Some(primitive) => primitive as u8 + 1,
            None if *literal == Literal::Null => NULL,
            None => TEXT,
        });
        match literal {
            Literal::Null => {}
            Literal::Boolean(truth) => self.u8(*truth),
            Literal::Long(value) => self.u64(*value as u64),
            Literal::Float(bits) => self.u32(*bits),
            Literal::Double(bits) => self.u64(*bits),
            Literal::Text(units) => self.units(units),
            small => self.u32(small.as_integer().unwrap_or(0) as u32),
        }
    }

    pub fn operation(&mut self, op: &Operation) {
        let (kind, owner) = kind_and_owner(op);
        let stub = if let Action::Stub(stub) = &op.action {
            Some(stub)
        } else {
            None
        };
        self.u8(kind);
        self.text(&owner.descriptor());
        let member = op.member().or(op.mocked_member());
        let fixture = op.fixture().map_or("", |fixture| fixture.name());
        self.text(member.map_or(fixture, |member| member.name.as_str()));
        self.text(
            member
                .or_else(|| stub?.constructor)
                .map_or("()V", |member| member.descriptor.as_str()),
        );
        self.stub_answers(stub.map_or(&[], |stub| &stub.methods));
        self.text(op.tear_down.map_or("", |step| step.name.as_str()));
        match &op.action {
            Action::Mock => self.default_answers(),
            Action::Sample(sample) => self.sample(sample),
            Action::Answer(call, Reply::Returns(_)) | Action::Calls(call) => {
                self.mock_call(call, 0, 0)
            }
            Action::Answer(call, Reply::Throws) => self.mock_call(call, 1, 0),
            Action::Answer(call, Reply::Echoes(position)) | Action::Argument(call, position) => {
                self.mock_call(call, 2, *position)
            }
            _ => {}
        }
    }

    fn stub_answers(&mut self, methods: &[StubMethod]) {
        let answers: Vec<_> = methods
            .iter()
            .flat_map(|method| {
                method
                    .declarations
                    .iter()
                    .map(|member| (member, method.answer))
            })
            .collect();
        self.u32(answers.len() as u32);
        for (member, answer) in answers {
            self.text(&member.name);
            self.text(&member.descriptor);
            self.0.extend(match answer {
                Answer::Nothing => [NONE, NONE],
                Answer::Throws => [THROWS, NONE],
                Answer::Input(input) => [NONE, input as u8],
                Answer::Parameter(parameter) => [parameter as u8, NONE],
                Answer::Compare { parameter, input } => [parameter as u8, input as u8],
            });
        }
    }

    /// The harness's `MockCall` reads it.
    fn mock_call(&mut self, call: &MockCall, reply: u8, position: usize) {
        let descriptors: Vec<&str> = call
            .declarations
            .iter()
            .map(|member| member.descriptor.as_str())
            .collect();
        self.texts(&descriptors);
        self.u32(call.keys);
        self.0.extend([reply, position as u8]);
    }

    /// The harness's `DefaultAnswers` reads them.
    fn default_answers(&mut self) {
        let answers = default_answers();
        self.u32(answers.len() as u32);
        for (ty, answer) in answers {
            self.text(ty);
            self.u8(match answer {
                DefaultAnswer::Literal(_) => 0,
                DefaultAnswer::New(_) => 1,
                DefaultAnswer::Factory(_) => 2,
                DefaultAnswer::Constant(_) => 3,
            });
            match answer {
                DefaultAnswer::Literal(literal) => self.literal(&literal),
                DefaultAnswer::New(name)
                | DefaultAnswer::Factory(name)
                | DefaultAnswer::Constant(name) => self.text(name),
            }
        }
    }
}

/// The kind is the ordinal of the harness's `Operation.Kind`.
fn kind_and_owner(op: &Operation) -> (u8, Type) {
    match &op.action {
        Action::Call { member, .. } => match member.kind {
            MemberKind::Constructor => (0, Type::named(&member.owner)),
            MemberKind::Method => (
                if member.is_static { 1 } else { 2 },
                Type::named(&member.owner),
            ),
            MemberKind::Field => (3, Type::named(&member.owner)),
        },
        Action::WriteField(member) => (4, Type::named(&member.owner)),
        Action::Array => (5, op.inputs[0]),
        Action::ClassLiteral(of) => (6, *of),
        Action::Stub(_) => (7, op.output),
        Action::Look => (8, op.output),
        Action::SerialCopy => (9, op.output),
        Action::Cast => (10, op.output),
        Action::Element => (11, op.inputs[0]),
        Action::Mock => (12, op.output),
        Action::Answer(..) => (13, op.inputs[0]),
        Action::Calls(_) => (14, op.inputs[0]),
        Action::Argument(..) => (15, op.inputs[0]),
        Action::Fixture(_) => (16, op.output),
        Action::Sample(_) => (17, op.output),
    }
}
