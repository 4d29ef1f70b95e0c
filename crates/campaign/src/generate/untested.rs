//! Says which of a subject's members have no test, and why.

use std::collections::BTreeMap;

use engine::oracle;
use engine::search::{Incident, Provenance, Search, method_of};
use engine::suite::{Rejection, Suite};
use java::api::{Member, MemberKind, Name, local_name};
use model::exec::Hazard;
use model::sequence::Sequence;
use project::report::Untested;
use rustc_hash::FxHashSet;

/// The subject's own members that no regression test runs.
pub fn untested(
    search: &mut Search,
    suite: &Suite,
    incidents: &[Incident],
    findings: &[oracle::Finding],
) -> Vec<Untested> {
    let entered = entered_methods(search, suite);
    let is_tested = |member: &'static Member| {
        entered.contains(&method_of(member))
            || suite
                .tests
                .iter()
                .any(|(_, test)| calls(&test.sequence, member))
    };
    let mut untested = BTreeMap::new();
    for (member, reason) in &search.targets.unreachable {
        if !is_tested(member) {
            untested.insert(label(member), note(member, reason.clone()));
        }
    }
    for target in &search.targets.all {
        let member = target.member;
        let has_code = member.kind != MemberKind::Field;
        if target.provenance != Provenance::Own || !has_code || is_tested(member) {
            continue;
        }
        let record = *search.builder.record(&target.op);
        // It has no code, and with a mock for its receiver no call of it is made.
        if member.is_abstract && record.returned == 0 {
            continue;
        }
        let unbuildable = target
            .op
            .inputs
            .iter()
            .find(|input| !search.builder.can_build(**input));
        let rejected = suite
            .rejected
            .iter()
            .find(|(sequence, _)| calls(sequence, member));
        let rejection = rejected.map(|(_, rejection)| *rejection);
        let incident = incidents
            .iter()
            .find(|incident| incident.member.key() == member.key());
        let finding = findings
            .iter()
            .find(|finding| finding.fault.member == member.name);
        let reason = if let Some(rejection) = rejection {
            rejection.to_string()
        } else if let Some(incident) = incident {
            why_stopped(incident)
        } else if let Some(ty) = unbuildable {
            format!("no way to build a {ty} was found")
        } else if let Some(finding) = finding {
            format!("it fails: see the finding {}", finding.fault.cause.id())
        } else if member.name == "hashCode" {
            "its value is not worth pinning".into()
        } else if record.returned > 0 {
            "no test of it was found that is free of findings and accidents".into()
        } else if record.failed > 0 {
            "every call threw an exception that is not worth pinning".into()
        } else {
            why_never_called(incidents)
        };
        untested.entry(label(member)).or_insert(Untested {
            is_flaky: matches!(
                rejection,
                Some(Rejection::Erratic | Rejection::NothingSteady)
            ),
            ..note(member, reason)
        });
    }
    untested.into_values().collect()
}

/// Each as its class, and its name with its descriptor.
fn entered_methods(search: &Search, suite: &Suite) -> FxHashSet<(Name, Name)> {
    let reached = suite.tests.iter().flat_map(|(draft, _)| &draft.goals);
    let goals = reached.filter_map(|goal| search.archive.goal(*goal));
    goals.map(|goal| (goal.class, goal.method)).collect()
}

fn note(member: &Member, reason: String) -> Untested {
    Untested {
        member: label(member),
        reason,
        is_flaky: false,
    }
}

fn calls(sequence: &Sequence, member: &'static Member) -> bool {
    let mut called = sequence
        .iter()
        .filter_map(|statement| statement.op.member());
    called.any(|called| called.key() == member.key())
}

fn why_never_called(incidents: &[Incident]) -> String {
    let spoils_inputs = |incident: &&Incident| {
        incident.member.name == "<init>" || incident.hazard == Hazard::Linkage
    };
    match incidents.iter().find(spoils_inputs) {
        Some(incident) => format!("its inputs could not be made: {}", why_stopped(incident)),
        None => "no sequence got as far as calling it".into(),
    }
}

/// `Cart#add(Item)`, as the report names a member.
pub fn label(member: &Member) -> String {
    format!("{}#{member}", local_name(&member.owner))
}

pub fn why_stopped(incident: &Incident) -> String {
    match incident.detail.as_str() {
        "" => format!("it {}", incident.hazard.describe()),
        detail => format!("it {}: {detail}", incident.hazard.describe()),
    }
}
