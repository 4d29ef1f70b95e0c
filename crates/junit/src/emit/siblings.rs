//! Names the tests of one class so that each name says what sets its test apart, and joins those that
//! differ only in values.

use std::collections::BTreeMap;

use model::sequence::TestCase;

use super::conditions::{Condition, conditions_of};
use super::file::TestMethod;
use super::names::{effect, name_of_table, plain_name};
use super::traits::{Kind, Trait, traits_of};

const MOST_JOINED: usize = 8;
const FEWEST_OUTCOMES_JOINED: usize = 3;
/// Beyond either, a further trait takes the place of the last.
const MOST_TRAITS: usize = 3;
const LONGEST_NAME: usize = 72;

/// One method of the class.
pub struct Named {
    /// The positions of the tests that it holds.
    pub tests: Vec<usize>,
    pub method: TestMethod,
    /// To choose from, the best first.
    pub names: Vec<String>,
}

struct Sibling<'t> {
    named: Named,
    first: &'t TestCase,
    traits: Vec<Trait>,
    /// What it has to have in common with a test that joins it. `None` if no call may follow its
    /// last one.
    table: Option<String>,
}

/// They stay in their order, but some may become one.
pub fn named<'t>(
    tests: impl IntoIterator<Item = (&'t TestCase, TestMethod)>,
    subject: &str,
) -> Vec<Named> {
    let mut singles = Vec::new();
    let mut returning = BTreeMap::<usize, Vec<(usize, Vec<Condition>)>>::new();
    for (position, (test, method)) in tests.into_iter().enumerate() {
        if test.thrown().is_none() {
            let of_member = returning.entry(test.sequence[test.act].op.id);
            of_member.or_default().push((position, conditions_of(test)));
        }
        singles.push(Sibling::new(position, test, method, subject));
    }
    let mut rows = BTreeMap::<Option<String>, usize>::new();
    for one in &singles {
        *rows.entry(one.table.clone()).or_default() += 1;
    }
    let mut siblings: Vec<Sibling> = Vec::new();
    for mut new in singles {
        // Two outcomes that have names of their own are two behaviours.
        if rows[&new.table] < FEWEST_OUTCOMES_JOINED {
            new.table = new.table.map(|table| table + &effect(new.first));
        }
        match siblings.iter_mut().rfind(|old| old.has_room_for(&new)) {
            Some(old) => old.join(new),
            None => siblings.push(new),
        }
    }
    let mut families = BTreeMap::<String, Vec<Sibling>>::new();
    for sibling in siblings {
        let test = sibling.first;
        let name = match &sibling.named.tests[..] {
            [position] => {
                let of_member = returning.get(&test.sequence[test.act].op.id);
                let others = of_member
                    .into_iter()
                    .flatten()
                    .filter(|(other, _)| other != position);
                let others: Vec<&[Condition]> = others.map(|(_, its)| &its[..]).collect();
                plain_name(test, subject, &others)
            }
            _ => name_of_table(test, subject),
        };
        families.entry(name).or_default().push(sibling);
    }
    let mut all = Vec::new();
    for (name, family) in families {
        name_apart(family, vec![name], &mut all);
    }
    all.sort_by_key(|one| one.tests[0]);
    all
}

/// `names` are the family's name so far, and before it the shorter ones that it has grown from.
fn name_apart(mut family: Vec<Sibling>, names: Vec<String>, all: &mut Vec<Named>) {
    let name = names.last().expect("there is a plain one");
    let mut told: Vec<Trait> = Vec::new();
    while let Some(distinction) = distinction(&family).or_else(|| own_overload(&family, &told)) {
        let holders = family
            .iter()
            .filter(|one| one.traits.contains(&distinction));
        if distinction.kind == Kind::Overload {
            told.extend(holders.flat_map(|one| one.traits.clone()));
        }
        let (mut with, without): (Vec<_>, Vec<_>) = family
            .into_iter()
            .partition(|one| one.traits.contains(&distinction));
        let mut longer = names[..names.len().min(MOST_TRAITS)].to_vec();
        while longer.len() > 1 && distinction.after(&longer[longer.len() - 1]).len() > LONGEST_NAME
        {
            longer.pop();
        }
        longer.push(distinction.after(&longer[longer.len() - 1]));
        for one in &mut with {
            one.traits.retain(|other| *other != distinction);
        }
        name_apart(with, longer, all);
        family = without;
    }
    for Sibling {
        mut named, traits, ..
    } in family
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

/// Once the tests of other overloads have been `told` apart, the last one is named too.
fn own_overload(family: &[Sibling], told: &[Trait]) -> Option<Trait> {
    if told.is_empty() {
        return None;
    }
    let traits = &family.first()?.traits;
    let is_own = |one: &&Trait| one.kind == Kind::Overload && !told.contains(one);
    traits.iter().find(is_own).cloned()
}

impl<'t> Sibling<'t> {
    fn new(position: usize, test: &'t TestCase, method: TestMethod, subject: &str) -> Self {
        let asserted = method.lines.iter().position(|line| line.is_assertion);
        let is_one_check = asserted.is_some_and(|line| {
            let is_of_act = method.lines[line].fallback.is_some() || test.thrown().is_some();
            line + 1 == method.lines.len() && is_of_act && !method.lines[line].text.contains('\n')
        });
        let stands_alone = method.lines.len() == 1 && !method.uses_fields;
        let leaves_set_up = stands_alone || test.sequence[test.act].op.only_reads();
        let can_be_joined = is_one_check && leaves_set_up;
        Self {
            table: can_be_joined.then(|| name_of_table(test, subject)),
            traits: traits_of(test),
            first: test,
            named: Named {
                tests: vec![position],
                method,
                names: Vec::new(),
            },
        }
    }

    /// Tests with the same set-up and one check each become one.
    fn has_room_for(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|one| &one.named.method);
        let set_up = |method: &TestMethod| {
            let lines = method.lines.iter().filter(|line| !line.is_assertion);
            lines.map(|line| line.text.clone()).collect::<Vec<_>>()
        };
        let has_like_objects = || {
            let objects = |one: &Self| {
                let is_object = |it: &&Trait| matches!(it.kind, Kind::Class | Kind::EarlierCall);
                one.traits
                    .iter()
                    .filter(is_object)
                    .cloned()
                    .collect::<Vec<_>>()
            };
            objects(self) == objects(other) && self.first.message == other.first.message
        };
        self.table.is_some()
            && self.table == other.table
            && self.named.tests.len() < MOST_JOINED
            && (&own.annotations, &own.throws, &own.comments)
                == (&others.annotations, &others.throws, &others.comments)
            && set_up(own) == set_up(others)
            && has_like_objects()
    }

    /// It keeps the traits that both have.
    fn join(&mut self, other: Self) {
        self.traits.retain(|one| other.traits.contains(one));
        self.named.tests.extend(other.named.tests);
        let lines = other.named.method.lines.into_iter();
        let checks = lines.filter(|line| line.is_assertion);
        self.named.method.lines.extend(checks);
    }
}
