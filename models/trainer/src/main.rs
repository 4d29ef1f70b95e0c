//! Fine-tunes a small BERT encoder into a dependency parser, and writes the files that
//! callmemaybe embeds. `models/README.md` is the model card.

mod network;
mod optimizer;
mod treebank;
#[path = "../../../crates/rules/src/nlp/wordpiece.rs"]
mod wordpiece;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rust_bert::{Config, bert::BertConfig};
use tch::{Device, Kind, Tensor, nn::VarStore};

use network::Network;
use optimizer::Optimizer;
use treebank::{Batch, Labels};
use wordpiece::Vocabulary;

const BATCH_PIECES: usize = 768;
/// The share of training over which the learning rate rises, before it falls to zero.
const WARM_UP: f64 = 0.05;

/// Train the dependency parser.
#[derive(Parser)]
struct Options {
    /// Folder with the encoder's config.json, model.safetensors and vocab.txt
    #[arg(long)]
    encoder: PathBuf,
    /// Training split, as gzipped CoNLL-U
    #[arg(long)]
    train: PathBuf,
    /// Development split, scored after each epoch
    #[arg(long)]
    dev: PathBuf,
    /// Folder for parser.safetensors, vocab.txt, tags.txt and relations.txt
    #[arg(long)]
    out: PathBuf,
    #[arg(long, default_value_t = 5)]
    epochs: u32,
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

fn main() -> Result<()> {
    let options = Options::parse();
    tch::manual_seed(options.seed.into());
    let mut random = fastrand::Rng::with_seed(options.seed.into());
    let pieces = fs::read_to_string(options.encoder.join("vocab.txt"))
        .with_context(|| format!("no vocab.txt in {}", options.encoder.display()))?;
    let vocabulary = Vocabulary::new(&pieces);
    let train = treebank::read(&options.train, &vocabulary)?;
    let labels = Labels::of(&train);
    let dev = treebank::read(&options.dev, &vocabulary)?;
    let dev = treebank::batches(&dev, &labels, BATCH_PIECES, &mut random);

    fs::create_dir_all(&options.out)?;
    fs::write(options.out.join("vocab.txt"), &pieces)?;
    fs::write(options.out.join("tags.txt"), labels.tags.join("\n") + "\n")?;
    fs::write(
        options.out.join("relations.txt"),
        labels.relations.join("\n") + "\n",
    )?;

    let mut store = VarStore::new(Device::Cpu);
    let config = BertConfig::from_file(options.encoder.join("config.json"));
    let network = Network::new(&store.root(), &config, &labels);
    let missing = store.load_partial(options.encoder.join("model.safetensors"))?;
    ensure!(
        missing.iter().all(|name| name.starts_with("parser")),
        "the encoder lacks some of {missing:?}"
    );
    let mut optimizer = Optimizer::new(&mut store);

    let start = Instant::now();
    for epoch in 0..options.epochs {
        let batches = treebank::batches(&train, &labels, BATCH_PIECES, &mut random);
        for (index, batch) in batches.iter().enumerate() {
            let done = (f64::from(epoch) + (index as f64 + 0.5) / batches.len() as f64)
                / f64::from(options.epochs);
            let pace = (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
            optimizer.step(&network.loss(batch)?, pace);
        }
        let (uas, las) = evaluate(&network, &dev)?;
        let seconds = start.elapsed().as_secs();
        eprintln!(
            "epoch {}: UAS {uas:.2}, LAS {las:.2} with subtypes, {seconds} s",
            epoch + 1
        );
    }
    save(
        optimizer.into_weights(),
        &options.out.join("parser.safetensors"),
    )
}

fn evaluate(network: &Network, batches: &[Batch]) -> Result<(f64, f64)> {
    let _guard = tch::no_grad_guard();
    let mut totals = [0.0; 3];
    for batch in batches {
        for (total, count) in totals.iter_mut().zip(network.score(batch)?) {
            *total += count as f64;
        }
    }
    Ok((100.0 * totals[1] / totals[0], 100.0 * totals[2] / totals[0]))
}

/// Stores each matrix as 8-bit integers, with one scale a row under `NAME.scale`.
fn save(weights: Vec<(String, Tensor)>, path: &Path) -> Result<()> {
    let mut stored = Vec::new();
    for (name, weight) in weights {
        if weight.dim() == 2 {
            let scale = weight.abs().amax(1, true).clamp_min(1e-8) / 127.0;
            stored.push((name.clone(), (&weight / &scale).round().to_kind(Kind::Int8)));
            stored.push((name + ".scale", scale.flatten(0, 1)));
        } else {
            stored.push((name, weight));
        }
    }
    Ok(Tensor::write_safetensors(&stored, path)?)
}
