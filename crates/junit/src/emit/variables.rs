//! Names for variables, after their types and roles.

use java::api::{MemberKind, Type};
use model::sequence::{Action, Arg, Fixture, Sequence, Statement, TestCase};

use super::words::{capitalised, decapitalised, property};

/// Keywords, and the first parts of package names, which a variable would hide.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if \
    implements import instanceof int interface long native new null package \
    private protected public return short static strictfp super switch \
    synchronized this throw throws transient true try var void volatile while \
    yield record thrown java javax org com net io";

const LONGEST_VARIABLE: usize = 16;

pub fn after_type(ty: Type) -> String {
    match ty.component() {
        Some(component) if component.component().is_some() => "rows".into(),
        Some(component) => {
            format!("{}s", decapitalised(&component.simple_name())).replace("sss", "sses")
        }
        None => {
            let name = ty.simple_name();
            let last_word = name
                .rfind(char::is_uppercase)
                .filter(|at| name.len() > LONGEST_VARIABLE && name.len() - at > 2);
            decapitalised(&name[last_word.unwrap_or(0)..])
        }
    }
}

pub struct Variables {
    taken: Vec<String>,
}

impl Variables {
    /// `package` is the test's, whose first part a qualified name may need.
    pub fn new(package: &str) -> Self {
        Self {
            taken: RESERVED
                .split(' ')
                .chain(package.split('.').take(1))
                .map(str::to_owned)
                .collect(),
        }
    }

    pub fn fresh(&mut self, wish: &str) -> String {
        let wish = match wish {
            "class" => "type",
            wish if RESERVED.split(' ').any(|word| word == wish)
                || !wish.starts_with(char::is_alphabetic) =>
            {
                "value"
            }
            wish => wish,
        };
        let numbered =
            std::iter::once(wish.to_owned()).chain((2..).map(|number| format!("{wish}{number}")));
        let name = numbered
            .into_iter()
            .find(|name| !self.taken.contains(name))
            .expect("there are more numbers than names");
        self.taken.push(name.clone());
        name
    }

    pub fn name(&mut self, test: &TestCase, var: usize) -> String {
        let sequence = &test.sequence;
        let statement = &test.sequence[var];
        if let Some(given) = statement.author.as_ref().and_then(|author| author.variable) {
            return self.fresh(&given);
        }
        if let Some(wish) = by_purpose(statement) {
            return self.fresh(&wish);
        }
        let ty = statement.op.output;
        let by_type = after_type(ty);
        let is_call = statement
            .op
            .member()
            .is_some_and(|member| member.kind != MemberKind::Constructor);
        let is_getter = statement.op.name().starts_with("get")
            && property(statement.op.name()) != statement.op.name();
        let is_container = [
            "java.util.List",
            "java.util.Set",
            "java.util.Map",
            "java.util.Collection",
        ]
        .iter()
        .any(|class| ty.is(class));
        let wish = match role(sequence, var) {
            _ if is_getter && is_container => decapitalised(property(statement.op.name())),
            _ if is_call && (ty.is_plain() || ty.is(java::api::OBJECT)) && var != test.act => {
                decapitalised(property(statement.op.name()))
            }
            _ if var == test.act
                && is_call
                && (ty.is_plain()
                    || ty.component().is_some()
                    || self.taken.contains(&by_type)
                    || ty.is(java::api::OBJECT)) =>
            {
                "result".into()
            }
            Some(role)
                if ty.component().is_some()
                    || self.taken.contains(&by_type)
                    || matches!(statement.op.action, Action::Stub(_)) =>
            {
                role
            }
            _ if matches!(statement.op.action, Action::SerialCopy) => "copy".into(),
            _ if self.taken.contains(&by_type)
                && !self.taken.iter().any(|name| name == "other")
                && sequence[..var]
                    .iter()
                    .any(|earlier| earlier.op.output == ty) =>
            {
                "other".into()
            }
            _ => by_type,
        };
        self.fresh(&wish)
    }
}

fn by_purpose(statement: &Statement) -> Option<String> {
    match &statement.op.action {
        Action::Fixture(Fixture::NewFolder) => Some("folder".into()),
        Action::Sample(_) => Some("sample".into()),
        Action::Fixture(fixture) if fixture.writes_file() => Some("file".into()),
        Action::Argument(call, position) => {
            let ty = statement.op.output;
            let parameter = call
                .member
                .parameter_names
                .get(*position)
                .filter(|_| ty.is_plain());
            let what = parameter.map_or(after_type(ty), |name| name.to_string());
            Some(format!("passed{}", capitalised(&what)))
        }
        _ => None,
    }
}

/// The name of the first parameter that the variable is passed for, if that says anything.
fn role(sequence: &Sequence, var: usize) -> Option<String> {
    let of = |statement: &Statement| {
        let position = statement
            .arguments()
            .iter()
            .position(|arg| *arg == Arg::Var(var))?;
        statement
            .op
            .member()?
            .parameter_names
            .get(position)
            .map(|name| name.to_string())
    };
    sequence
        .iter()
        .find_map(of)
        .filter(|name| name.len() > 3 && name.chars().all(char::is_alphanumeric))
}
