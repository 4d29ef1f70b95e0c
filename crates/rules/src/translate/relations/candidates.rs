//! Proposes the pairs of methods that a passage may relate. Each pair costs a run of the encoder.

use super::{Form, Party, Relations, Text};
use crate::translate::english;

/// How many methods are tried that the passage only describes.
const MAX_DESCRIBED: usize = 5;
const MAX_NAMED: usize = 10;
const MAX_PAIRS: usize = 30;

impl Relations<'_> {
    /// The pair with which a passage is read first: the documented member, and any use.
    pub(super) fn first_pair(&self, text: &Text) -> [Party; 2] {
        [self.party(text.passage.owner().unwrap_or("*")), Party::Any]
    }

    /// The methods that the passage is likeliest to describe, other than the documented one.
    pub fn described_by(&self, text: &Text) -> Vec<Party> {
        let described = self.profiles.described_by(&text.terms).into_iter();
        let others = described.filter(|profile| Some(&*profile.name) != text.passage.owner());
        others.take(MAX_DESCRIBED).map(Party::Method).collect()
    }

    /// The other pairs, the likeliest first.
    pub(super) fn pairs(&self, text: &Text) -> Vec<[Party; 2]> {
        let owner = text.passage.owner();
        let mut names: Vec<String> = Vec::new();
        let mut add = |name: &str| {
            let is_new = Some(name) != owner && !names.iter().any(|known| known == name);
            if is_new && name != "<init>" && names.len() < MAX_NAMED + MAX_DESCRIBED {
                names.push(name.to_owned());
            }
            names.len()
        };
        let mut named = 0;
        for name in text.terms.iter().filter_map(|term| term.own_method()) {
            named = add(name);
        }
        if text.passage.form == Form::Sentence {
            for name in text.named_in_lead().take(2) {
                add(name);
            }
        }
        for party in self.described_by(text) {
            add(party.name());
        }

        let mut pairs: Vec<[&str; 2]> = Vec::new();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        if let Some(owner) = owner {
            // "Must be called when the object is no longer needed" is due after the constructor.
            if english::finishes(owner) || english::sets_up(owner) {
                pairs.push(["<init>", owner]);
            }
            pairs.extend(names.iter().map(|name| [owner, name]));
        } else {
            for name in names.iter().take(3) {
                pairs.extend([[name, "*"], ["<init>", name]]);
            }
        }
        // A member's comment relates two others only where it names one of them.
        let related = match owner {
            Some(_) if named == 0 => 0,
            Some(_) => named.max(2),
            None => named.max(1) + 2,
        };
        for (position, second) in names.iter().enumerate().take(related) {
            pairs.extend(names[..position].iter().map(|first| [*first, *second]));
        }
        let pairs = pairs.into_iter().take(MAX_PAIRS);
        pairs
            .map(|pair| pair.map(|name| self.party(name)))
            .collect()
    }
}
