//! Says where in the code a fault shows.

use engine::oracle::{Fault, site_of};
use java::api::{outermost, simple_name};
use model::exec::Frame;
use project::report::Place;
use project::rule_sources::Rules;

const MOST_FRAMES: usize = 16;

/// Where it throws, or where it loops.
pub fn place_of(fault: &Fault, rules: &Rules) -> Option<Place> {
    let site = fault
        .thrown
        .as_ref()
        .map_or(fault.looping.first(), site_of)?;
    let line = u32::try_from(site.line).ok();
    // The JDK's sources may be those of another release.
    let source_line = match line {
        Some(line) if !site.is_jdk => rules.source_line(&site.class, line),
        _ => None,
    };
    let (file, source) = source_line.unzip();
    Some(Place {
        class: site.class.to_string(),
        method: site.method.to_string(),
        line,
        file,
        source,
    })
}

/// Where a stack overflows is chance, so the frames of a recursion start at its place.
pub fn stack_of(fault: &Fault) -> Vec<String> {
    let frames = match &fault.thrown {
        Some(thrown) if thrown.class == engine::oracle::STACK_OVERFLOW => {
            let site = site_of(thrown);
            let start = thrown.frames.iter().position(|frame| Some(frame) == site);
            &thrown.frames[start.unwrap_or(0)..]
        }
        Some(thrown) => &thrown.frames[..],
        None => &fault.looping[..],
    };
    frames.iter().take(MOST_FRAMES).map(printed).collect()
}

/// A line of the JDK's would tell its version, and differ between machines.
fn printed(
    Frame {
        class,
        method,
        line,
        is_jdk,
    }: &Frame,
) -> String {
    let file = simple_name(outermost(class));
    if *is_jdk || *line < 0 {
        format!("{class}.{method}({file}.java)")
    } else {
        format!("{class}.{method}({file}.java:{line})")
    }
}
