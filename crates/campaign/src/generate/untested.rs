//! Says which of a subject's members have no test, and why.

use std::collections::BTreeMap;

use engine::oracle;
use engine::search::{Incident, Provenance, Search};
use engine::suite::Suite;
use java::api::{Member, Name, local_name};
use model::exec::Hazard;
use model::sequence::Sequence;
use project::report::Untested;
use rustc_hash::FxHashSet;

/// The subject's own members that no regression test runs.
pub fn untested<'f>(
    search: &mut Search,
    suite: &Suite,
    incidents: &[Incident],
    findings: impl Iterator<Item = &'f oracle::Finding> + Clone,
) -> Vec<Untested> {
    let goals = suite
        .tests
        .iter()
        .flat_map(|(draft, _)| &draft.goals)
        .filter_map(|goal| search.archive.goal(*goal));
    let entered: FxHashSet<(Name, Name)> = goals.map(|goal| (goal.class, goal.method)).collect();
    let calls = |sequence: &Sequence, member: &'static Member| {
        sequence.iter().any(|statement| {
            statement
                .op
                .member()
                .is_some_and(|called| called.key() == member.key())
        })
    };
    let is_tested = |member: &'static Member| {
        entered.contains(&(
            member.owner,
            format!("{}{}", member.name, member.descriptor)
                .as_str()
                .into(),
        )) || suite
            .tests
            .iter()
            .any(|(_, test)| calls(&test.sequence, member))
    };
    let mut untested: BTreeMap<String, String> = search
        .targets
        .unreachable
        .iter()
        .filter(|(member, _)| !is_tested(member))
        .map(|(member, reason)| (label(member), reason.clone()))
        .collect();
    for target in search
        .targets
        .all
        .iter()
        .filter(|target| target.provenance == Provenance::Own && !is_tested(target.member))
    {
        let member = target.member;
        // It has no code, and with a mock for its receiver no call of it is made.
        if member.is_abstract && search.builder.record(&target.op).returned == 0 {
            continue;
        }
        let record = *search.builder.record(&target.op);
        let unbuildable = target
            .op
            .inputs
            .iter()
            .find(|input| !search.builder.can_build(**input));
        let rejected = suite
            .rejected
            .iter()
            .find(|(sequence, _)| calls(sequence, member));
        let incident = incidents
            .iter()
            .find(|incident| incident.member.key() == member.key());
        let finding = findings
            .clone()
            .find(|finding| finding.fault.member == member.name);
        let reason = match (rejected, incident, unbuildable, finding) {
            (Some((_, reason)), ..) => reason.to_string(),
            (_, Some(incident), ..) => why_stopped(incident),
            (.., Some(ty), _) => format!("no way to build a {ty} was found"),
            (.., Some(finding)) => {
                format!("it fails: see the finding {}", finding.fault.cause.id())
            }
            _ if member.name == "hashCode" => "its value is not worth pinning".into(),
            _ if record.returned > 0 => {
                "no test of it was found that is free of findings and accidents".into()
            }
            _ if record.failed > 0 => {
                "every call threw an exception that is not worth pinning".into()
            }
            _ => match incidents.iter().find(|incident| {
                incident.member.name == "<init>" || incident.hazard == Hazard::Linkage
            }) {
                Some(incident) => {
                    format!("its inputs could not be made: {}", why_stopped(incident))
                }
                None => "no sequence got as far as calling it".into(),
            },
        };
        untested.entry(label(member)).or_insert(reason);
    }
    untested
        .into_iter()
        .map(|(member, reason)| Untested { member, reason })
        .collect()
}

pub fn label(member: &Member) -> String {
    format!("{}#{member}", local_name(&member.owner))
}

pub fn why_stopped(incident: &Incident) -> String {
    match incident.detail.as_str() {
        "" => format!("it {}", incident.hazard.describe()),
        detail => format!("it {}: {detail}", incident.hazard.describe()),
    }
}
