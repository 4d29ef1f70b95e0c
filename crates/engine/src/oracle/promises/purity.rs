//! A call leaves an object as it was.

use rules::spec::Operand;

use super::scenario::{Scenario, objects};
use crate::oracle::checks::Inspection;

pub fn unchanged(scenario: Scenario, operand: Operand) -> Option<Inspection> {
    let (object, position) = scenario.operand(operand)?;
    let (plain, object) = (scenario.call.plain, object.var()?);
    // The call may change its other inputs, which must not hold this one.
    let groups = plain.groups(plain.last_index());
    let mut others = scenario.call.statement().clone();
    others.args.remove(position);
    if objects(plain, &others)
        .iter()
        .any(|other| groups[*other] == groups[object])
    {
        return None;
    }
    untouched(scenario, object)
}

/// The last call does not show in this variable.
pub fn untouched(mut scenario: Scenario, object: usize) -> Option<Inspection> {
    let before = scenario.snapshot(object);
    scenario.act();
    let agreement = scenario.as_before(before);
    scenario.expect(vec![agreement])
}
