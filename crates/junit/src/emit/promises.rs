//! Names the test of a promise after that promise.

use model::sequence::TestCase;
use rules::spec::{Claim, Condition, Operand, Promise, Rule};

use super::names::stem;
use super::words::capitalised;

pub fn promise_name(rule: &Rule, test: &TestCase, subject: &str) -> String {
    let (own, act) = (rule.member.as_str(), test.sequence[test.act].op.name());
    let start = match own {
        _ if own == act
            || matches!(
                rule.claim,
                Claim::Keeps {
                    promise: Promise::Immutable,
                    ..
                }
            ) =>
        {
            stem(test, subject)
        }
        "<init>" => "constructor".to_owned(),
        _ => own.to_owned(),
    };
    let Claim::Keeps { guard, promise } = &rule.claim else {
        let is_ensured = matches!(rule.claim, Claim::Order(_));
        return start
            + if is_ensured {
                "LeavesThePromisedState"
            } else {
                "StaysWithinItsBounds"
            };
    };
    let other = promise
        .code()
        .map_or(String::new(), |code| first_call(&code.to_string(), own));
    let ending = match promise {
        Promise::Unchanged(Operand::Receiver) if *guard != Condition::Always => {
            "HasNoEffectWhereDocumented"
        }
        Promise::Unchanged(Operand::Receiver) | Promise::Immutable => "LeavesTheObjectUnchanged",
        Promise::Unchanged(_) => "LeavesItsArgumentUnchanged",
        Promise::Copy => "MakesAnIndependentCopy",
        Promise::Copies(_) => "CopiesItsArgument",
        Promise::View => "ReturnsALiveView",
        Promise::Unmodifiable => "ReturnsAnUnmodifiableResult",
        Promise::Ascending => "ReturnsAscendingOrder",
        Promise::Descending => "ReturnsDescendingOrder",
        Promise::Distinct => "ReturnsNoDuplicates",
        Promise::Equivalent(_) => &format!("IsEquivalentTo{other}"),
        Promise::RoundTrip { .. } => &format!("IsUndoneBy{other}"),
        Promise::Idempotent => "IsIdempotent",
        Promise::Symmetric => "IsSymmetric",
        Promise::Example { .. } => "MatchesItsExamples",
    };
    start + ending
}

/// The first method that the code calls, as a part of a name.
fn first_call(code: &str, own: &str) -> String {
    let before_parentheses = code.match_indices('(').map(|(at, _)| &code[..at]);
    let mut names = before_parentheses
        .filter_map(|start| start.rsplit(|it: char| !it.is_alphanumeric()).next());
    match names.find(|name| !name.is_empty()) {
        Some(name) if name == own => "ItsOverload".to_owned(),
        Some(name) if name.starts_with(char::is_uppercase) => "TheConstructor".to_owned(),
        Some(name) => capitalised(name),
        None => "ItsFormula".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::first_call;

    #[test]
    fn the_other_side_is_named_after_its_first_call() {
        assert_eq!(
            first_call("for (var e : args[0]) receiver.add(e);", "addAll"),
            "Add"
        );
        assert_eq!(first_call("a.B.pad(args[0], ' ')", "pad"), "ItsOverload");
        assert_eq!(first_call("args[0] + 1", "next"), "ItsFormula");
    }
}
