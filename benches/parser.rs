//! Scores the embedded dependency parser on a treebank, with gold tokens and punctuation counted.
//!
//! `cargo bench --bench parser -- en_ewt-ud-test.conllu[.gz]`

use std::fs::File;
use std::io;
use std::process::ExitCode;
use std::time::Instant;

use flate2::read::GzDecoder;
use rayon::prelude::*;
use rules::nlp;

fn main() -> ExitCode {
    let Some(path) = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
    else {
        eprintln!(
            "skipped: give the path of a CoNLL-U file, as in `cargo bench --bench parser -- FILE`"
        );
        return ExitCode::SUCCESS;
    };
    let read = |file| {
        if path.ends_with(".gz") {
            io::read_to_string(GzDecoder::new(file))
        } else {
            io::read_to_string(file)
        }
    };
    match File::open(&path).and_then(read) {
        Ok(text) => report(&sentences(&text)),
        Err(error) => {
            eprintln!("error: cannot read {path}: {error}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

/// The columns of each word of each sentence. Comments, multiword ranges and empty nodes are left
/// out.
fn sentences(text: &str) -> Vec<Vec<Vec<&str>>> {
    let is_word = |columns: &Vec<&str>| columns.len() >= 8 && columns[0].parse::<u32>().is_ok();
    let lines: Vec<&str> = text.lines().collect();
    let blocks = lines.split(|line| line.is_empty());
    let words = blocks.map(|block| {
        block
            .iter()
            .map(|line| line.split('\t').collect())
            .filter(is_word)
            .collect()
    });
    words.filter(|words: &Vec<_>| !words.is_empty()).collect()
}

fn report(sentences: &[Vec<Vec<&str>>]) {
    let parser = nlp::Parser::new(None);
    let start = Instant::now();
    let hits: Vec<[bool; 4]> = sentences
        .par_iter()
        .flat_map_iter(|gold| score(&parser, gold))
        .collect();
    let share = |column: usize| {
        100.0 * hits.iter().filter(|hit| hit[column]).count() as f64 / hits.len() as f64
    };
    let (count, seconds) = (sentences.len(), start.elapsed().as_secs_f64());
    println!("{count} sentences, {} words, {seconds:.1} s", hits.len());
    println!(
        "UAS {:.2}, LAS {:.2} ({:.2} with subtypes), tags {:.2}",
        share(0),
        share(1),
        share(2),
        share(3)
    );
}

/// For each word: whether its head is right, also its relation, also the relation's subtype, and
/// its tag.
fn score(parser: &nlp::Parser, gold: &[Vec<&str>]) -> Vec<[bool; 4]> {
    if gold.len() > nlp::MAX_WORDS {
        return vec![[false; 4]; gold.len()];
    }
    let tree = parser.parse(&gold.iter().map(|columns| columns[1]).collect::<Vec<_>>());
    let hits = gold.iter().enumerate().map(|(word, columns)| {
        let attached = columns[6].parse() == Ok(tree.head(word).map_or(0, |head| head + 1));
        let labelled = attached && columns[7].split(':').next() == Some(tree.relation(word));
        [
            attached,
            labelled,
            attached && columns[7] == tree.full_relation(word),
            columns[4] == tree.tag(word),
        ]
    });
    hits.collect()
}
