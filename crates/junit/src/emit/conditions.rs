//! Puts the condition of a branch into words for a test's name. The harness's `Conditions` has
//! spelled it.

use model::sequence::{Branch, TestCase};

use super::words::{camel_case, last_word, number_in_words, property};

/// A shorter name, such as `i` or `ch`, says nothing outside its method.
const SHORTEST_NAME: usize = 3;
const LONGEST: usize = 44;
const ADJECTIVE_ENDINGS: &[&str] = &["ble", "ed", "ent", "id", "ive", "pty"];
const SIZES: &[&str] = &["Length", "Size", "Count"];

#[derive(Clone, PartialEq, Eq)]
pub struct Condition {
    /// As `AmountExceedsBalance`.
    pub words: String,
    pub is_near: bool,
}

/// In the order of the code, without those that have gone both ways.
pub fn conditions_of(test: &TestCase) -> Vec<Condition> {
    let operands = |text: &'static str| {
        let mut parts = text.trim_start_matches('!').split(' ');
        (parts.next(), parts.nth(1))
    };
    let mut conditions: Vec<Condition> = Vec::new();
    for branch in &test.branches {
        let text = branch.condition.as_str();
        let mut others = test.branches.iter().map(|other| other.condition.as_str());
        let is_mixed = others.any(|other| other != text && operands(other) == operands(text));
        if !is_mixed
            && is_about_inputs(test, branch)
            && let Some(words) = in_words(text)
            && words.len() <= LONGEST
        {
            let is_near = branch.is_near;
            conditions.push(Condition { words, is_near });
        }
    }
    conditions
}

/// How two local variables compare says nothing to a reader of the test.
fn is_about_inputs(test: &TestCase, branch: &Branch) -> bool {
    let [left, _, right] = branch.condition.split(' ').collect::<Vec<_>>()[..] else {
        return branch.is_near || branch.condition.contains(['(', '.']);
    };
    let member = test.sequence[test.act].op.member();
    let is_input = |operand: &str| {
        let root = operand.split(['.', '(']).next().unwrap_or_default();
        let mut parameters = member.iter().flat_map(|member| &member.parameter_names);
        root == "this" || parameters.any(|name| name == root)
    };
    if !branch.is_near {
        return is_input(left) && right == "null";
    }
    is_input(left) || is_input(right) || right == "null" || test.thrown().is_some()
}

fn in_words(condition: &str) -> Option<String> {
    match condition.split(' ').collect::<Vec<_>>()[..] {
        [left, relation, right] => comparison(left, relation, right),
        [truth] => match truth.strip_prefix('!') {
            Some(denied) => predicate(denied, false),
            None => predicate(truth, true),
        },
        _ => None,
    }
}

fn comparison(left: &str, relation: &str, right: &str) -> Option<String> {
    if (left, right) == ("this", "null") {
        return None;
    }
    if left == "this" || right == "this" {
        return (relation == "==").then(|| "GivenItself".into());
    }
    let subject = noun(left)?;
    let container = SIZES.iter().find_map(|size| subject.strip_suffix(size));
    let rest = match (relation, right, container) {
        ("==" | "<=", "0", Some(container)) => return Some(state(container, "Empty", true)),
        ("!=" | ">", "0", Some(container)) => return Some(state(container, "Empty", false)),
        ("==", "null", _) => "IsNull".into(),
        ("!=", "null", _) => "IsPresent".into(),
        (">", "0", _) => "IsPositive".into(),
        ("<=", "0", _) => "IsNotPositive".into(),
        ("<", "0", _) => "IsNegative".into(),
        // It is the usual case.
        (">=", "0", _) => return None,
        ("==", ..) if noun(right).is_some_and(|other| other.ends_with(&subject)) => {
            "Matches".into()
        }
        ("!=", ..) if noun(right).is_some_and(|other| other.ends_with(&subject)) => {
            "Differs".into()
        }
        _ => {
            let verb = match relation {
                "==" => "Is",
                "!=" => "IsNot",
                ">" => "Exceeds",
                ">=" => "Reaches",
                "<" => "IsBelow",
                _ => "IsAtMost",
            };
            // Any other number that something equals is likely to be a code.
            let number = right.parse::<i64>().ok();
            let is_code = relation.contains('=') && !relation.contains(['<', '>']);
            let object = match number {
                Some(number) if is_code && number.abs() > 1 && container.is_none() => None,
                Some(number) => Some(number_in_words(number)),
                None => noun(right),
            };
            format!("{verb}{}", object?)
        }
    };
    Some(subject + &rest)
}

/// An operand's object, the name of its last field or method, and that method's first argument.
fn parts(operand: &str) -> (&str, &str, &str) {
    let mut depth = 0;
    let (mut dot, mut open) = (None, None);
    for (at, letter) in operand.char_indices() {
        match letter {
            '(' if depth == 0 => (depth, open) = (1, Some(at)),
            '(' => depth += 1,
            ')' => depth -= 1,
            '.' if depth == 0 => (dot, open) = (Some(at), None),
            _ => {}
        }
    }
    let start = dot.map_or(0, |dot| dot + 1);
    let argument = open.and_then(|open| operand.get(open + 1..operand.len() - 1));
    (
        &operand[..dot.unwrap_or(0)],
        &operand[start..open.unwrap_or(operand.len())],
        argument.unwrap_or(""),
    )
}

/// `AccountBalance` for `account.getBalance()`.
fn noun(operand: &str) -> Option<String> {
    if let Some(text) = operand.strip_prefix('"') {
        let words = camel_case(&text.trim_end_matches('"').replace('-', "_"));
        return (!words.is_empty()).then_some(words);
    }
    let (object, name, argument) = parts(operand);
    let is_name = name.len() >= SHORTEST_NAME
        && name.starts_with(char::is_alphabetic)
        && !name.contains('$')
        && !["this", "null", "obj"].contains(&name);
    if !is_name || (!argument.is_empty() && !name.starts_with("get")) {
        return None;
    }
    if name == "get" {
        return if argument.is_empty() {
            noun(object)
        } else {
            None
        };
    }
    let own = camel_case(property(name));
    let is_vague = SIZES.contains(&own.as_str()) || own == last_word(&own);
    let owner = noun(object).filter(|owner| is_vague && !own.starts_with(owner.as_str()));
    Some(owner.map_or(own.clone(), |owner| format!("{}{own}", last_word(&owner))))
}

fn predicate(operand: &str, holds: bool) -> Option<String> {
    let (object, name, argument) = parts(operand);
    let (owner, given) = (noun(object), noun(argument));
    let about = |rest: String| match owner.clone().or(given.clone()) {
        Some(subject) if !rest.starts_with(&subject) => subject + &rest,
        _ => rest,
    };
    let after = |verb: &str| {
        name.strip_prefix(verb)
            .filter(|it| it.starts_with(char::is_uppercase))
    };
    if let Some(quality) = after("is") {
        let adjective = last_word(quality);
        return Some(match &quality[..quality.len() - adjective.len()] {
            "" => state(&about(String::new()), adjective, holds),
            "Not" => state(&about(String::new()), adjective, !holds),
            subject
                if ADJECTIVE_ENDINGS
                    .iter()
                    .any(|ending| adjective.ends_with(ending)) =>
            {
                state(subject, adjective, holds)
            }
            _ => state("", quality, holds),
        });
    }
    if let Some(thing) = after("has") {
        let subject = owner.unwrap_or("It".into());
        return Some(format!(
            "{subject}Has{}{thing}",
            if holds { "" } else { "No" }
        ));
    }
    let [affirmed, denied] = match name {
        "instanceof" => {
            let verb = if holds { "Is" } else { "IsNo" };
            return Some(format!(
                "{}{verb}{}",
                owner.unwrap_or("Argument".into()),
                given?
            ));
        }
        "equals" | "equalsIgnoreCase" if object.starts_with('"') => {
            let verb = if holds { "Is" } else { "IsNot" };
            return Some(format!("{}{verb}{}", given?, owner?));
        }
        "equals" if object == "this" => {
            return Some(format!("ItIs{}{}", if holds { "" } else { "Not" }, given?));
        }
        "equals" | "equalsIgnoreCase" if !argument.starts_with('"') => {
            let verb = if holds { "Matches" } else { "Differs" };
            return (owner.is_some() || given.is_some()).then(|| about(verb.into()));
        }
        "equals" | "equalsIgnoreCase" => ["Is", "IsNot"],
        "contains" | "containsKey" => ["Contains", "Lacks"],
        "startsWith" => ["StartsWith", "DoesNotStartWith"],
        "endsWith" => ["EndsWith", "DoesNotEndWith"],
        // A flag, or a question without a verb of its own.
        _ if !operand.ends_with(')') || name.starts_with("get") => {
            let flag = camel_case(property(name));
            let prefix = if holds { "" } else { "Not" };
            return noun(name).map(|_| format!("{prefix}{flag}"));
        }
        _ => return None,
    };
    Some(format!(
        "{}{}{}",
        owner?,
        if holds { affirmed } else { denied },
        given?
    ))
}

/// `NameIsNotEmpty`, or `NotEmpty` for the object under test.
fn state(subject: &str, adjective: &str, holds: bool) -> String {
    let verb = if subject.is_empty() { "" } else { "Is" };
    format!(
        "{subject}{verb}{}{adjective}",
        if holds { "" } else { "Not" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_reads_as_a_clause() {
        let cases = [
            ("amount > this.balance", "AmountExceedsBalance"),
            ("account.getBalance() < 0", "AccountBalanceIsNegative"),
            ("key == null", "KeyIsNull"),
            ("name.length() == 0", "NameIsEmpty"),
            ("this.size != 0", "NotEmpty"),
            ("!name.isEmpty()", "NameIsNotEmpty"),
            ("!isSortCodeValid(input)", "SortCodeIsNotValid"),
            ("isNotBlank(title)", "TitleIsNotBlank"),
            ("!this.closed", "NotClosed"),
            ("path.endsWith(\"jar\")", "PathEndsWithJar"),
            ("!o.instanceof(Cart)", "ArgumentIsNoCart"),
            ("!this.code.equals(that.code)", "CodeDiffers"),
            ("\"on\".equals(mode)", "ModeIsOn"),
            ("this.getClass() != o.getClass()", "ClassDiffers"),
            ("this == o", "GivenItself"),
        ];
        for (condition, words) in cases {
            assert_eq!(in_words(condition).as_deref(), Some(words), "{condition}");
        }
    }

    #[test]
    fn what_only_its_method_understands_gives_no_words() {
        for condition in [
            "i < n",
            "? == 0",
            "this.peeked == 7",
            "!match(?)",
            "?",
            "a.(",
            "",
        ] {
            assert_eq!(in_words(condition), None, "{condition}");
        }
    }
}
