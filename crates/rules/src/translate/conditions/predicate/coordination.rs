//! Joins the conditions of coordinated clauses into one.

use crate::spec::Condition;

#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    And,
    Or,
}

/// One of several coordinated clauses.
pub struct Part {
    pub condition: Condition,
    /// To the clause before it. `None` after a bare comma.
    pub joint: Option<Joint>,
    pub has_subject: bool,
    pub follows_comma: bool,
}

/// Clauses that share a subject bind first. A mix of "and" and "or" is read only where a comma
/// shows its grouping.
pub fn combine(mut parts: Vec<Part>) -> Condition {
    for index in (1..parts.len().saturating_sub(1)).rev() {
        parts[index].joint = parts[index].joint.or(parts[index + 1].joint);
    }
    let merge = |group: &[Part]| Part {
        condition: join(group),
        ..group[0]
    };
    let clauses: Vec<Part> = parts
        .chunk_by(|_, next| !next.has_subject)
        .map(merge)
        .collect();
    let starts_case = |part: &Part| part.follows_comma && part.joint == Some(Joint::Or);
    let cases: Vec<Part> = clauses
        .chunk_by(|_, next| !starts_case(next))
        .map(merge)
        .collect();
    join(&cases)
}

fn join(parts: &[Part]) -> Condition {
    let conditions = parts.iter().map(|part| part.condition.clone());
    let are_all = |joint| parts[1..].iter().all(|part| part.joint == Some(joint));
    if are_all(Joint::And) {
        Condition::all(conditions)
    } else if are_all(Joint::Or) {
        Condition::any(conditions)
    } else {
        Condition::Unknown
    }
}
