//! Puts into words what a replay has found to behave differently.

use engine::suite::{Behaviour, Departure, Replay};
use junit::emit::Printer;

use super::Difference;

pub fn differences(printer: &mut Printer, replay: &Replay) -> Vec<Difference> {
    let test = replay.reading.test_case();
    let difference = |Departure { at, old, new }: &Departure| {
        let words = |behaviour: &Behaviour| match behaviour {
            Behaviour::Returns => "returns".to_owned(),
            Behaviour::Does(assertion) => printer.claim(&test.sequence, assertion),
            Behaviour::Stops(why) => (*why).to_owned(),
        };
        let (old, new) = (words(old), words(new));
        let act = (*at).min(test.act);
        Difference {
            member: test.sequence[act]
                .op
                .member()
                .map_or(String::new(), |member| member.name.to_string()),
            call: printer.call(&test.sequence, *at),
            old,
            new,
            code: printer.calls(&model::sequence::TestCase::of(test.sequence.through(*at))),
        }
    };
    replay.departures.iter().map(difference).collect()
}
