//! Reads a gzipped CoNLL-U treebank, and cuts it into padded batches.

use std::{collections::BTreeSet, fs::File, io, path::Path};

use anyhow::{Context, Result, bail};
use flate2::read::GzDecoder;
use tch::Tensor;

use crate::wordpiece::{Pieces, Vocabulary};

/// The target that losses and scores skip: padding, the root, and labels unseen in training.
pub const IGNORED: i64 = -100;

pub struct Sentence {
    pieces: Pieces,
    tags: Vec<String>,
    heads: Vec<i64>,
    relations: Vec<String>,
}

/// The Penn tags and dependency relations that the model can predict, sorted.
pub struct Labels {
    pub tags: Vec<String>,
    pub relations: Vec<String>,
}

/// Sentences of about one length. `ids` is by piece, and the rest are by word, root first.
pub struct Batch {
    pub ids: Tensor,
    pub starts: Tensor,
    pub tags: Tensor,
    pub heads: Tensor,
    pub relations: Tensor,
}

pub fn read(path: &Path, vocabulary: &Vocabulary) -> Result<Vec<Sentence>> {
    let text = File::open(path)
        .and_then(|file| io::read_to_string(GzDecoder::new(file)))
        .with_context(|| format!("cannot read {}", path.display()))?;
    let mut sentences = Vec::new();
    for block in text.split("\n\n").filter(|block| !block.trim().is_empty()) {
        let (mut words, mut tags, mut heads, mut relations) = (vec![], vec![], vec![], vec![]);
        for line in block.lines() {
            let columns: Vec<&str> = line.split('\t').collect();
            // Comments, multiword ranges and empty nodes have no plain number.
            if columns[0].parse::<u32>().is_err() {
                continue;
            }
            let [_, word, _, _, tag, _, head, relation, ..] = columns[..] else {
                bail!("{}: too few columns in `{line}`", path.display());
            };
            words.push(word);
            tags.push(tag.to_owned());
            heads.push(
                head.parse()
                    .with_context(|| format!("no head in `{line}`"))?,
            );
            relations.push(relation.to_owned());
        }
        let pieces = vocabulary.encode(&words);
        sentences.push(Sentence {
            pieces,
            tags,
            heads,
            relations,
        });
    }
    Ok(sentences)
}

impl Labels {
    pub fn of(sentences: &[Sentence]) -> Labels {
        let distinct = |column: fn(&Sentence) -> &Vec<String>| {
            let set: BTreeSet<_> = sentences.iter().flat_map(column).cloned().collect();
            set.into_iter().collect()
        };
        Labels {
            tags: distinct(|sentence| &sentence.tags),
            relations: distinct(|sentence| &sentence.relations),
        }
    }
}

/// Batches of at most `size` pieces, in random order. Jittered lengths vary their make-up.
pub fn batches(
    sentences: &[Sentence],
    labels: &Labels,
    size: usize,
    random: &mut fastrand::Rng,
) -> Vec<Batch> {
    let mut order: Vec<&Sentence> = sentences.iter().collect();
    random.shuffle(&mut order);
    order.sort_by_cached_key(|sentence| sentence.pieces.ids.len() + random.usize(..3));
    let mut batches = Vec::new();
    let (mut first, mut longest) = (0, 0);
    for (index, sentence) in order.iter().enumerate() {
        longest = sentence.pieces.ids.len().max(longest);
        if index > first && longest * (index - first + 1) > size {
            batches.push(batch(&order[first..index], labels));
            (first, longest) = (index, sentence.pieces.ids.len());
        }
    }
    batches.push(batch(&order[first..], labels));
    random.shuffle(&mut batches);
    batches
}

fn batch(sentences: &[&Sentence], labels: &Labels) -> Batch {
    let padded = |fill: i64, row: &dyn Fn(&Sentence) -> Vec<i64>| {
        let mut rows: Vec<Vec<i64>> = sentences.iter().map(|sentence| row(sentence)).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(width, fill));
        Tensor::from_slice2(&rows)
    };
    let numbered = |names: &[String], known: &[String]| {
        let number = |name| known.binary_search(name).map_or(IGNORED, |at| at as i64);
        [IGNORED]
            .into_iter()
            .chain(names.iter().map(number))
            .collect()
    };
    Batch {
        ids: padded(0, &|s| s.pieces.ids.iter().map(|&id| id.into()).collect()),
        starts: padded(-1, &|s| {
            s.pieces.starts.iter().map(|&at| at as i64).collect()
        }),
        tags: padded(IGNORED, &|s| numbered(&s.tags, &labels.tags)),
        heads: padded(IGNORED, &|s| [&[IGNORED], &s.heads[..]].concat()),
        relations: padded(IGNORED, &|s| numbered(&s.relations, &labels.relations)),
    }
}
