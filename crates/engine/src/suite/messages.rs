//! Asserts the message of an exception where its class does not tell two causes apart.

use model::exec::Taint;
use model::sequence::Assertion;

use super::Suite;
use super::settle::{Settled, shows_identity_hash};

const LONGEST: usize = 100;

/// The JDK's own messages change with its version.
pub fn steady_message(settled: &Settled, act: usize) -> Option<String> {
    let thrown = settled.outcome.thrown(act)?;
    let message = thrown.message.as_ref()?;
    let is_plain = (1..=LONGEST).contains(&message.len())
        && message.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        && !message.contains("$$")
        && !shows_identity_hash(&message.encode_utf16().collect::<Vec<_>>());
    let is_steady = !settled.has_varying_message && !settled.outcome.is_tainted(Taint::ANY);
    (thrown.deliberate && is_plain && is_steady).then(|| message.clone())
}

/// Any two messages of one class of exception count, since the set-up or a helper may throw too.
pub fn tell_causes_apart(Suite { tests, .. }: &mut Suite) {
    let all: Vec<_> = tests
        .iter()
        .map(|(_, test)| (test.thrown(), test.message.clone()))
        .collect();
    for (_, test) in tests {
        let has_sibling = all
            .iter()
            .any(|(other, message)| *other == test.thrown() && *message != test.message);
        let is_asserted = matches!(test.assertions.last(), Some(Assertion::Says(..)));
        if has_sibling
            && !is_asserted
            && let Some(message) = test.message.clone()
        {
            test.assertions.push(Assertion::Says(test.act, message));
        }
    }
}
