//! The relation model's inputs, for its trainer. They are made by the code that makes them at run
//! time, so the two cannot drift apart.

use std::collections::HashMap;

use java::javadoc::{Comment, Member};
use serde::Serialize;

use super::{Party, Passage, Relations, Text};
use crate::nlp::classifier::Input;
use crate::spec::Origin;
use crate::translate::Reader;
use crate::translate::family::Family;

/// Pairs of names by the id of a passage. `*` is any use, and `0.seal` a method of an argument.
pub type Wanted = HashMap<String, Vec<[String; 2]>>;

#[derive(Serialize)]
pub struct Examples {
    methods: Vec<String>,
    passages: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    /// The line, and after a dot how many passages of the class start on that line before it.
    id: String,
    owner: Option<String>,
    origin: Origin,
    form: String,
    text: String,
    features: Vec<u16>,
    /// Only for a passage that is wanted: the pairs that `specs` would try, and those asked for.
    pairs: Vec<Pair>,
}

#[derive(Serialize)]
struct Pair {
    names: [String; 2],
    /// Whether the passage names or documents each.
    are_named: [bool; 2],
    is_proposed: bool,
    #[serde(flatten)]
    input: Input,
}

impl Reader {
    /// All passages of a class's own comments.
    pub fn examples_for_training(&self, class: &str, wanted: &Wanted) -> Option<Examples> {
        let family = Family::of(self.sources.class(class)?, &self.sources);
        let relations = Relations::new(&self.classifier, &family);
        let mut passages = Vec::new();
        let mut on_line = HashMap::new();
        for (owner, doc) in family.class().comments() {
            let comment = Comment::read(doc);
            for passage in Passage::all(owner, &comment) {
                let line = passage.parts[0].line;
                let earlier = on_line
                    .entry(line)
                    .and_modify(|count| *count += 1)
                    .or_insert(0);
                let id = format!("{line}.{earlier}");
                let pairs = wanted
                    .get(&id)
                    .map(|asked| self.pairs(&relations, &passage, asked));
                passages.push(Example {
                    id,
                    owner: passage.owner().map(str::to_owned),
                    origin: passage.place.origin,
                    form: format!("{:?}", passage.form),
                    text: passage.quote().text,
                    features: passage.features(),
                    pairs: pairs.unwrap_or_default(),
                });
            }
        }
        let methods = family.methods().map(|method| method.name.clone()).collect();
        Some(Examples { methods, passages })
    }

    fn pairs(&self, relations: &Relations, passage: &Passage, asked: &[[String; 2]]) -> Vec<Pair> {
        let text = relations.text(passage);
        let mut pairs = Vec::new();
        for parties in [relations.first_pair(&text)]
            .into_iter()
            .chain(relations.pairs(&text))
        {
            let names = parties.each_ref().map(|party| party.name().to_owned());
            pairs.push(pair(&text, names, parties, true));
        }
        for names in asked {
            if pairs
                .iter()
                .any(|pair| pair.names == *names || pair.names.iter().rev().eq(names))
            {
                continue;
            }
            let parties = names.each_ref().map(|name| {
                let of_argument = self.argument_party(relations, passage.place.owner, name);
                of_argument.unwrap_or_else(|| relations.party(name))
            });
            pairs.push(pair(&text, names.clone(), parties, false));
        }
        pairs
    }

    fn argument_party(
        &self,
        relations: &Relations,
        owner: Option<&Member>,
        name: &str,
    ) -> Option<Party> {
        let (index, method) = name.split_once('.')?;
        let param = owner?.params.get(index.parse::<usize>().ok()?)?;
        let class = self
            .sources
            .resolve(relations.profiles.family.class(), &param.of_type.name)?;
        Some(Party::of_argument(
            Some(param),
            Some(&Family::of(class, &self.sources)),
            method,
        ))
    }
}

fn pair(text: &Text, mut names: [String; 2], mut parties: [Party; 2], is_proposed: bool) -> Pair {
    if text.rank(&parties[1]) < text.rank(&parties[0]) {
        names.reverse();
        parties.reverse();
    }
    Pair {
        names,
        are_named: parties
            .each_ref()
            .map(|party| text.is_owned_by(party) || text.names(party)),
        is_proposed,
        input: text.input(parties.each_ref()),
    }
}
