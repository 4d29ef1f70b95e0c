//! Names the tests of one class so that each name says what sets its test apart, and joins those that
//! differ only in values.

use std::collections::BTreeMap;

use model::sequence::TestCase;

use super::file::TestMethod;
use super::names::plain_name;
use super::traits::{Kind, Trait, traits_of};

const MOST_JOINED: usize = 8;
/// A further trait takes the place of the last.
const MOST_TRAITS: usize = 3;

/// One method of the class, and the position of the first test that it holds.
pub struct Named {
    pub first: usize,
    pub method: TestMethod,
    /// To choose from, the best first.
    pub names: Vec<String>,
}

struct Sibling {
    named: Named,
    traits: Vec<Trait>,
    /// Another call may follow its last one.
    can_be_joined: bool,
}

/// They stay in their order, but some may become one.
pub fn named<'t>(
    tests: impl IntoIterator<Item = (&'t TestCase, TestMethod)>,
    subject: &str,
) -> Vec<Named> {
    let mut families = BTreeMap::<String, Vec<Sibling>>::new();
    for (first, (test, method)) in tests.into_iter().enumerate() {
        let asserted = method.lines.iter().position(|line| line.is_assertion);
        let is_one_check = asserted.is_some_and(|line| {
            line + 1 == method.lines.len() && method.lines[line].fallback.is_some()
        });
        let leaves_set_up = method.lines.len() == 1 || test.sequence[test.act].op.only_reads();
        families
            .entry(plain_name(test, subject))
            .or_default()
            .push(Sibling {
                can_be_joined: is_one_check && leaves_set_up && test.thrown().is_none(),
                traits: traits_of(test),
                named: Named {
                    first,
                    method,
                    names: Vec::new(),
                },
            });
    }
    let mut all = Vec::new();
    for (name, family) in families {
        name_apart(family, vec![name], &mut all);
    }
    all.sort_by_key(|one| one.first);
    all
}

/// `names` are the family's name so far, and before it the shorter ones that it has grown from.
fn name_apart(mut family: Vec<Sibling>, names: Vec<String>, all: &mut Vec<Named>) {
    let name = names.last().expect("there is a plain one");
    while let Some(distinction) = distinction(&family) {
        if distinction.kind >= Kind::Flag {
            let count = family.len();
            family = joined(family);
            if family.len() < count {
                continue;
            }
        }
        let (mut with, without): (Vec<_>, Vec<_>) = family
            .into_iter()
            .partition(|one| one.traits.contains(&distinction));
        let mut longer = names[..names.len().min(MOST_TRAITS)].to_vec();
        longer.push(distinction.after(&longer[longer.len() - 1]));
        for one in &mut with {
            one.traits.retain(|other| *other != distinction);
        }
        name_apart(with, longer, all);
        family = without;
    }
    for Sibling {
        mut named, traits, ..
    } in joined(family)
    {
        named.names.push(name.clone());
        named.names.extend(traits.iter().map(|one| one.after(name)));
        all.push(named);
    }
}

/// The most telling trait that not all have. Of equal ones it is the rarest.
fn distinction(family: &[Sibling]) -> Option<Trait> {
    let mut holders = BTreeMap::<&Trait, (usize, usize)>::new();
    for (place, one) in family
        .iter()
        .flat_map(|sibling| sibling.traits.iter().enumerate())
    {
        holders.entry(one).or_insert((0, place)).0 += 1;
    }
    let apart = holders
        .into_iter()
        .filter(|(_, (count, _))| *count < family.len());
    apart
        .min_by_key(|(one, rarity)| (one.kind, *rarity))
        .map(|(one, _)| one.clone())
}

/// Tests with the same set-up and one check each become one, which has the traits that they share.
fn joined(family: Vec<Sibling>) -> Vec<Sibling> {
    let mut kept: Vec<Sibling> = Vec::new();
    for new in family {
        match kept.iter_mut().find(|old| old.has_room_for(&new)) {
            Some(old) => {
                old.traits.retain(|one| new.traits.contains(one));
                let checks = new
                    .named
                    .method
                    .lines
                    .into_iter()
                    .filter(|line| line.is_assertion);
                old.named.method.lines.extend(checks);
            }
            None => kept.push(new),
        }
    }
    kept
}

impl Sibling {
    fn has_room_for(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|one| &one.named.method);
        let set_up = |method: &TestMethod| {
            let lines = method.lines.iter().filter(|line| !line.is_assertion);
            lines.map(|line| line.text.clone()).collect::<Vec<_>>()
        };
        let checks = own
            .lines
            .iter()
            .chain(&others.lines)
            .filter(|line| line.is_assertion);
        self.can_be_joined
            && other.can_be_joined
            && checks.count() <= MOST_JOINED
            && (&own.annotations, &own.throws, set_up(own))
                == (&others.annotations, &others.throws, set_up(others))
    }
}
