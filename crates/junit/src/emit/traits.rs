//! What may set a test apart from its siblings, in words for its name.

use java::api::{MemberKind, simple_name};
use model::sequence::{Action, Arg, Literal, Reply, Statement, TestCase};

use super::conditions::conditions_of;
use super::peculiarity::Peculiarity;
use super::prose;
use super::words::{camel_case, capitalised, property};

const LONGEST_QUOTED: usize = 12;
const SIGNS: &[(char, &str)] = &[
    (' ', "Space"),
    ('!', "Bang"),
    ('"', "Quote"),
    ('#', "Hash"),
    ('$', "Dollar"),
    ('%', "Percent"),
    ('&', "Ampersand"),
    ('\'', "Apostrophe"),
    ('(', "Parenthesis"),
    ('*', "Star"),
    ('+', "Plus"),
    (',', "Comma"),
    ('-', "Dash"),
    ('.', "Dot"),
    ('/', "Slash"),
    (':', "Colon"),
    (';', "Semicolon"),
    ('<', "AngleBracket"),
    ('=', "EqualsSign"),
    ('?', "QuestionMark"),
    ('@', "AtSign"),
    ('[', "Bracket"),
    ('\\', "Backslash"),
    ('_', "Underscore"),
    ('`', "Backtick"),
    ('{', "Brace"),
    ('|', "Pipe"),
    ('~', "Tilde"),
    ('\n', "LineBreak"),
    ('\r', "CarriageReturn"),
    ('\t', "Tab"),
];

/// The most telling come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Message,
    OddInput,
    Overload,
    NearCondition,
    Constant,
    EarlierCall,
    Observer,
    Class,
    Flag,
    Order,
    Size,
    Sign,
    FarCondition,
    Query,
    Value,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trait {
    pub kind: Kind,
    link: &'static str,
    words: String,
}

impl Trait {
    /// The name with this added, unless it says so already.
    pub fn after(&self, name: &str) -> String {
        let Self { link, words, .. } = self;
        let last_link = ["After", "Because", "For", "Using", "When", "With"]
            .into_iter()
            .max_by_key(|link| name.rfind(link));
        if name.ends_with(words) || name.contains(&format!("{link}{words}")) {
            name.to_owned()
        } else if let Some((start, said)) = name.rsplit_once(link)
            && words.starts_with(said)
        {
            format!("{start}{link}{words}")
        } else if last_link == Some(link) && name.contains(link) {
            format!("{name}And{words}")
        } else {
            format!("{name}{link}{words}")
        }
    }
}

/// What the exception's message says, as in `BecauseSizeMustBePositive`.
pub fn cause(test: &TestCase) -> String {
    of_message(test).map_or(String::new(), |one| one.after(""))
}

fn of_message(test: &TestCase) -> Option<Trait> {
    let is_input = |word: &str| {
        test.sequence
            .literals()
            .any(|(.., one)| *one == Literal::text(word) && word.len() < 3)
    };
    let (words, is_clause) = prose::of_message(test.message.as_deref()?, is_input)?;
    Some(Trait {
        kind: Kind::Message,
        link: if is_clause { "Because" } else { "For" },
        words,
    })
}

/// The most telling come first.
pub fn traits_of(test: &TestCase) -> Vec<Trait> {
    let mut traits = Traits(Vec::from_iter(of_message(test)));
    let act = &test.sequence[test.act];
    for (index, statement) in test.sequence[..=test.act].iter().enumerate().rev() {
        traits.of_literals(statement, index == test.act);
        if index < test.act {
            traits.of_set_up(statement, &test.sequence[index..test.act]);
        }
    }
    for condition in conditions_of(test).into_iter().rev() {
        let kind = if condition.is_near {
            Kind::NearCondition
        } else {
            Kind::FarCondition
        };
        traits.add(kind, "When", condition.words);
    }
    traits.of_overload(act);
    traits.of_order(act);
    for observer in test.sequence[test.act + 1..].iter().rev() {
        let is_getter = observer
            .op
            .member()
            .is_some_and(|member| member.is_accessor);
        if is_getter {
            traits.add(
                Kind::Observer,
                "With",
                camel_case(property(observer.op.name())),
            );
        }
    }
    traits.0.sort_by_key(|one| one.kind);
    traits.0
}

struct Traits(Vec<Trait>);

impl Traits {
    fn add(&mut self, kind: Kind, link: &'static str, words: String) {
        let new = Trait { kind, link, words };
        if !new.words.is_empty() && !self.0.contains(&new) {
            self.0.push(new);
        }
    }

    fn of_literals(&mut self, statement: &Statement, is_act: bool) {
        for (position, arg) in statement.arguments().iter().enumerate() {
            let Arg::Literal(literal) = arg else { continue };
            let name = parameter(statement, position);
            let odd = Peculiarity::of_input(literal);
            if let Some(odd) = odd
                && (is_act || !name.is_empty())
            {
                self.add(
                    if is_act { Kind::OddInput } else { Kind::Flag },
                    "For",
                    format!("{odd}{name}"),
                );
            }
            match literal {
                Literal::Boolean(truth) if name.is_empty() => {
                    self.add(Kind::Flag, "For", capitalised(&truth.to_string()))
                }
                Literal::Boolean(truth) => {
                    self.add(Kind::Flag, if *truth { "Using" } else { "Without" }, name)
                }
                Literal::Text(units) => {
                    self.of_characters(units);
                    self.add(Kind::Value, "For", spoken(literal));
                }
                Literal::Char(unit) => self.of_characters(&[*unit]),
                _ if odd.is_none() => self.add(Kind::Value, "For", name + &spoken(literal)),
                _ => {}
            }
        }
    }

    /// The last parameters are those that a longer overload adds.
    fn of_overload(&mut self, act: &Statement) {
        for (position, ty) in act.op.parameters().iter().enumerate().rev() {
            self.add(Kind::Overload, "Using", parameter(act, position));
            let name = capitalised(&ty.simple_name()).replace("[]", "Array");
            self.add(Kind::Overload, "Using", name);
        }
    }

    fn of_characters(&mut self, units: &[u16]) {
        for letter in String::from_utf16_lossy(units).chars() {
            let words = match SIGNS.iter().find(|(sign, _)| *sign == letter) {
                Some((_, name)) => name,
                None if letter.is_control() => "ControlCharacter",
                None if !letter.is_ascii() => "NonAscii",
                None if letter.is_ascii_digit() => "Digit",
                None if letter.is_ascii_uppercase() => "UpperCase",
                None if letter.is_ascii_lowercase() => "LowerCase",
                None => continue,
            };
            self.add(Kind::Sign, "For", words.into());
        }
    }

    /// `rest` is the set-up from this statement on.
    fn of_set_up(&mut self, statement: &Statement, rest: &[Statement]) {
        let op = &statement.op;
        match &op.action {
            Action::Call { member, .. } if member.kind == MemberKind::Field => {
                self.add(Kind::Constant, "Using", camel_case(&member.name))
            }
            Action::Call { member, .. } if op.is_constructor() => {
                self.add(Kind::Class, "Using", simple_name(&member.owner).into())
            }
            Action::Call { member, .. }
                if member.owner.starts_with("java.") && member.is_static => {}
            Action::Call { member, .. } | Action::WriteField(member) => {
                let name = camel_case(&member.name);
                let times = rest.iter().filter(|later| later.op.id == op.id).count();
                let kind = if op.only_reads() {
                    Kind::Query
                } else {
                    Kind::EarlierCall
                };
                let setting = statement.role(usize::from(op.has_receiver())).filter(|_| {
                    statement.arguments().len() == 1
                        && (name.starts_with("Set") || member.kind == MemberKind::Field)
                });
                match (setting, times) {
                    (Some(setting), _) => {
                        let is_off =
                            statement.args.last() == Some(&Arg::Literal(Literal::Boolean(false)));
                        let link = if is_off { "Without" } else { "Using" };
                        self.add(kind, link, camel_case(&setting))
                    }
                    (_, 1) => self.add(kind, "After", name),
                    _ => self.add(
                        Kind::Size,
                        "After",
                        format!("{name}{}Times", counted(times)),
                    ),
                }
            }
            Action::ClassLiteral(ty) => self.add(
                Kind::Class,
                "For",
                capitalised(&ty.simple_name()).replace("[]", "Array"),
            ),
            Action::Answer(call, reply) => {
                let outcome = match (reply, statement.args.last().and_then(Arg::literal)) {
                    (Reply::Throws, _) => "Fails".into(),
                    (_, Some(Literal::Boolean(truth))) => {
                        format!("Is{}", capitalised(&truth.to_string()))
                    }
                    (_, Some(Literal::Null)) => "IsNull".into(),
                    _ => "Answers".into(),
                };
                let name = camel_case(&call.member.name);
                self.add(Kind::EarlierCall, "When", name + &outcome);
            }
            Action::Array => {
                let plural = if statement.args.len() == 1 { "" } else { "s" };
                self.add(
                    Kind::Size,
                    "For",
                    format!("{}Element{plural}", counted(statement.args.len())),
                );
            }
            Action::Stub(stub) if stub.throws() => {
                self.add(Kind::Class, "Using", "FailingCallback".into())
            }
            Action::Fixture(fixture) if fixture.writes_file() => {
                self.add(Kind::Class, "Using", "ExistingFile".into())
            }
            _ => {}
        }
    }

    /// How two numbers that follow each other compare.
    fn of_order(&mut self, act: &Statement) {
        let number = |arg: &Arg| arg.literal().and_then(Literal::as_number);
        for (position, pair) in act.arguments().windows(2).enumerate() {
            let (first, second) = (parameter(act, position), parameter(act, position + 1));
            let relation = match number(&pair[0]).zip(number(&pair[1])) {
                _ if first.is_empty() || second.is_empty() => continue,
                Some((left, right)) if left == right => "Equals",
                Some((left, right)) if left > right => "Exceeds",
                Some((left, right)) if left < right => "IsBelow",
                _ => continue,
            };
            self.add(Kind::Order, "When", format!("{first}{relation}{second}"));
        }
    }
}

/// Empty if its name says nothing.
fn parameter(statement: &Statement, position: usize) -> String {
    let names = statement.op.member().map(|member| &member.parameter_names);
    let name = names
        .and_then(|names| names.get(position))
        .filter(|name| name.len() > 2);
    name.map_or(String::new(), |name| camel_case(name))
}

fn counted(number: usize) -> String {
    let words = ["No", "One", "Two", "Three", "Four", "Five", "Six"];
    words.get(number).copied().unwrap_or("Many").into()
}

/// Empty if a name cannot hold it.
fn spoken(literal: &Literal) -> String {
    let text = match (literal.as_text(), literal.as_number()) {
        (Some(units), _) => String::from_utf16_lossy(units),
        (_, Some(number)) if !literal.is_huge() => number
            .to_string()
            .replace('-', "Minus")
            .replace('.', "Point"),
        _ => return String::new(),
    };
    let fits =
        text.len() <= LONGEST_QUOTED && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if fits {
        capitalised(&text)
    } else {
        String::new()
    }
}
