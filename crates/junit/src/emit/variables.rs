//! Names for variables, after their types and roles.

use java::api::{MemberKind, OBJECT, Type};
use model::sequence::{Action, Arg, Fixture, Sequence, Statement, TestCase};

use super::words::{capitalised, decapitalised, last_word, property, words_of};

/// Keywords, and the first parts of package names, which a variable would hide.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if \
    implements import instanceof int interface long native new null package \
    private protected public return short static strictfp super switch \
    synchronized this throw throws transient true try var void volatile while \
    yield record thrown java javax org com net io";

const LONGEST_VARIABLE: usize = 20;
const CONTAINERS: &[&str] = &["java.util.Collection", "java.util.List", "java.util.Set"];

/// The best first.
fn after_type(ty: Type) -> Vec<String> {
    let plural = |ty: Type| base::text::plural(&after_type(ty)[0]);
    match (ty.component(), ty.arguments()) {
        (Some(component), _) if component.component().is_some() => return vec!["rows".into()],
        (Some(component), _) => return vec![plural(component)],
        (_, [element])
            if CONTAINERS.iter().any(|class| ty.is(class))
                && element
                    .class_name()
                    .is_some_and(|class| !class.starts_with("java.")) =>
        {
            return vec![plural(*element), decapitalised(&ty.simple_name())];
        }
        _ => {}
    }
    let name = ty.simple_name();
    let mut words = words_of(&name);
    if words.len() > 1 {
        words.retain(|word| !["Abstract", "Impl"].contains(word));
    }
    let ending = |count: usize| words[words.len().saturating_sub(count)..].concat();
    let mut names = vec![words.concat(), ending(2), ending(1)];
    if let [first, _, .., last] = words[..] {
        names.push(format!("{first}{last}"));
    }
    let outer = ty
        .class_name()
        .and_then(|class| class.as_str().rsplit_once('$'));
    names.extend(outer.map(|(outer, _)| format!("{}{name}", java::api::simple_name(outer))));
    names.retain(|name| name.len() > 1);
    names.push(name.clone());
    names.sort_by_key(|name| name.len() > LONGEST_VARIABLE);
    names.iter().map(|name| decapitalised(name)).collect()
}

pub struct Variables {
    taken: Vec<String>,
}

impl Variables {
    /// `package` is the test's, whose first part a qualified name may need.
    pub fn new(package: &str, fields: &[String]) -> Self {
        let reserved = RESERVED.split(' ').chain(package.split('.').take(1));
        Self {
            taken: reserved
                .map(str::to_owned)
                .chain(fields.iter().cloned())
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
        let mut numbered =
            std::iter::once(wish.to_owned()).chain((2..).map(|number| format!("{wish}{number}")));
        let name = numbered
            .find(|name| !self.taken.contains(name))
            .expect("there are more numbers than names");
        self.taken.push(name.clone());
        name
    }

    pub fn name(&mut self, test: &TestCase, var: usize) -> String {
        let statement = &test.sequence[var];
        if let Some(given) = statement.author.as_ref().and_then(|author| author.variable) {
            return self.fresh(&given);
        }
        let wishes = wishes(test, var);
        let free = wishes.iter().find(|wish| !self.taken.contains(wish));
        self.fresh(&free.unwrap_or(&wishes[0]).clone())
    }

    /// The names that many tests need for themselves are left to them.
    pub fn of_field(&mut self, test: &TestCase, var: usize) -> String {
        self.taken
            .extend(["created", "result", "other"].map(String::from));
        self.name(test, var)
    }
}

/// The best first.
fn wishes(test: &TestCase, var: usize) -> Vec<String> {
    let (sequence, statement) = (&test.sequence, &test.sequence[var]);
    let (op, role) = (&statement.op, role(sequence, var));
    let by_type = after_type(op.output);
    let is_call = op
        .member()
        .is_some_and(|member| member.kind != MemberKind::Constructor);
    let is_bare = op.output.is_plain() || op.output.is(OBJECT);
    let is_getter = op.name().starts_with("get") && property(op.name()) != op.name();
    let is_container =
        op.output.is("java.util.Map") || CONTAINERS.iter().any(|it| op.output.is(it));
    let mut wishes = Vec::from_iter(by_purpose(statement));
    if (is_getter && is_container) || (is_call && is_bare && var != test.act) {
        wishes.push(decapitalised(property(op.name())));
    }
    let says_little = op.output.component().is_some() || op.output.is("java.util.Optional");
    if var == test.act && is_call {
        wishes.extend((!is_bare && !says_little).then(|| by_type[0].clone()));
        wishes.push("result".into());
    }
    if says_little || is_container || matches!(op.action, Action::Stub(_) | Action::Mock) {
        wishes.extend(role.clone());
    }
    wishes.push(by_type[0].clone());
    wishes.extend((var == test.act).then(|| "created".into()));
    wishes.extend(role);
    // As `startedWatch` for `createStarted()`.
    let is_factory = op.member().is_some_and(|member| member.is_static);
    let state = Some(last_word(op.name())).filter(|word| is_factory && word.ends_with("ed"));
    wishes.extend(state.map(|word| decapitalised(word) + &capitalised(last_word(&by_type[0]))));
    let has_like = sequence[..var]
        .iter()
        .any(|earlier| earlier.op.output == op.output);
    wishes.extend(has_like.then(|| "other".into()));
    wishes.extend(by_type.iter().skip(1).cloned());
    let noun = capitalised(last_word(&by_type[0]));
    wishes.push(format!(
        "{}{noun}",
        if has_like { "another" } else { "custom" }
    ));
    wishes
}

fn by_purpose(statement: &Statement) -> Option<String> {
    match &statement.op.action {
        Action::Fixture(Fixture::NewFolder) => Some("folder".into()),
        Action::Fixture(Fixture::CaptureOutput) => Some("output".into()),
        Action::SerialCopy => Some("copy".into()),
        Action::Sample(_) => Some("sample".into()),
        Action::Fixture(fixture) if fixture.writes_file() => Some("file".into()),
        Action::Argument(call, position) => {
            let ty = statement.op.output;
            let parameter = call
                .member
                .parameter_names
                .get(*position)
                .filter(|_| ty.is_plain());
            let what = parameter.map_or(after_type(ty).swap_remove(0), |name| name.to_string());
            Some(format!("passed{}", capitalised(&what)))
        }
        _ => None,
    }
}

/// The name of the first parameter that the variable is passed for, if that says anything.
fn role(sequence: &Sequence, var: usize) -> Option<String> {
    let of = |statement: &Statement| {
        statement
            .op
            .member()
            .filter(|member| !member.owner.starts_with("java."))?;
        let first = usize::from(statement.op.has_receiver());
        let mut arguments = statement.arguments().iter();
        statement.role(first + arguments.position(|arg| *arg == Arg::Var(var))?)
    };
    sequence
        .iter()
        .find_map(of)
        .filter(|name| name.len() > 3 && name.chars().all(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_named_with_the_plural_of_its_elements() {
        let name = |class| after_type(Type::named(class).array()).remove(0);
        assert_eq!(
            ["p.Box", "p.Toy", "p.Match"].map(name),
            ["boxes", "toys", "matches"]
        );
    }
}
