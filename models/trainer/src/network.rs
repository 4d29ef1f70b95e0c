//! The network: a BERT encoder under a biaffine arc scorer, a relation scorer and a tagger.
//! `crates/rules/src/nlp/network.rs` computes the same function without libtorch.

use anyhow::Result;
use rust_bert::bert::{BertConfig, BertEmbeddings, BertModel};
use tch::{Device, Kind, Reduction, Tensor, nn};

use crate::treebank::{Batch, IGNORED, Labels};

const WIDTH: i64 = 256;
/// Arcs longer than this share one learned bias for their length.
const REACH: i64 = 24;
const DROPOUT: f64 = 0.15;

pub struct Network {
    encoder: BertModel<BertEmbeddings>,
    arc_dependent: nn::Linear,
    arc_head: nn::Linear,
    arc_biaffine: nn::Linear,
    arc_length: Tensor,
    relation_dependent: nn::Linear,
    relation_head: nn::Linear,
    relation: nn::Linear,
    tag: nn::Linear,
}

impl Network {
    pub fn new(root: &nn::Path, config: &BertConfig, labels: &Labels) -> Network {
        let parser = root / "parser";
        let linear = |name: &str, from: i64, to: i64, stdev: f64| {
            let ws_init = nn::Init::Randn { mean: 0.0, stdev };
            let bs_init = Some(nn::Init::Const(0.0));
            nn::linear(
                &parser / name,
                from,
                to,
                nn::LinearConfig {
                    ws_init,
                    bs_init,
                    bias: true,
                },
            )
        };
        let hidden = config.hidden_size;
        Network {
            encoder: BertModel::new_with_optional_pooler(root, config, false),
            arc_dependent: linear("arc_dependent", hidden, WIDTH, 0.05),
            arc_head: linear("arc_head", hidden, WIDTH, 0.05),
            arc_biaffine: linear("arc_biaffine", WIDTH, WIDTH, 0.01),
            arc_length: parser.zeros("arc_length", &[2 * REACH + 1]),
            relation_dependent: linear("relation_dependent", hidden, WIDTH, 0.05),
            relation_head: linear("relation_head", hidden, WIDTH, 0.05),
            relation: linear("relation", 3 * WIDTH, labels.relations.len() as i64, 0.02),
            tag: linear("tag", hidden, labels.tags.len() as i64, 0.02),
        }
    }

    pub fn loss(&self, batch: &Batch) -> Result<Tensor> {
        let words = self.words(batch, true)?;
        let entropy = |scores: Tensor, targets: &Tensor| {
            let scores = scores.flatten(0, 1).to_kind(Kind::Float);
            scores.cross_entropy_loss::<Tensor>(
                &targets.flatten(0, 1),
                None,
                Reduction::Mean,
                IGNORED,
                0.0,
            )
        };
        let relations = self.relations(&words, &batch.heads.clamp_min(0), true);
        Ok(entropy(self.arcs(&words, batch, true), &batch.heads)
            + entropy(relations, &batch.relations)
            + entropy(words.apply(&self.tag), &batch.tags) * 0.5)
    }

    /// Counts the words, those with the right head, and those with the right relation too.
    /// Each word takes its best head, whether or not the result is a tree.
    pub fn score(&self, batch: &Batch) -> Result<[i64; 3]> {
        let words = self.words(batch, false)?;
        let heads = self.arcs(&words, batch, false).argmax(-1, false);
        let relations = self.relations(&words, &heads, false).argmax(-1, false);
        let attached = heads.eq_tensor(&batch.heads);
        let labelled = attached.logical_and(&relations.eq_tensor(&batch.relations));
        Ok([batch.heads.ne(IGNORED), attached, labelled]
            .map(|hits| hits.sum(Kind::Int64).int64_value(&[])))
    }

    /// The encoder's state at each word's first piece.
    fn words(&self, batch: &Batch, train: bool) -> Result<Tensor> {
        let mask = batch.ids.ne(0).to_kind(Kind::Int64);
        let output = self.encoder.forward_t(
            Some(&batch.ids),
            Some(&mask),
            None,
            None,
            None,
            None,
            None,
            train,
        )?;
        Ok(rows(&output.hidden_state, &batch.starts.clamp_min(0)).dropout(DROPOUT, train))
    }

    fn arcs(&self, words: &Tensor, batch: &Batch, train: bool) -> Tensor {
        let dependents = project(words, &self.arc_dependent, train).apply(&self.arc_biaffine);
        let heads = project(words, &self.arc_head, train);
        let positions = Tensor::arange(words.size()[1], (Kind::Int64, Device::Cpu));
        let offsets =
            (positions.unsqueeze(0) - positions.unsqueeze(1)).clamp(-REACH, REACH) + REACH;
        let scores = dependents.matmul(&heads.transpose(1, 2)) + self.arc_length.take(&offsets);
        scores.masked_fill(&batch.starts.lt(0).unsqueeze(1), -1e4)
    }

    fn relations(&self, words: &Tensor, heads: &Tensor, train: bool) -> Tensor {
        let dependent = project(words, &self.relation_dependent, train);
        let head = rows(&project(words, &self.relation_head, train), heads);
        Tensor::cat(&[&dependent, &head, &(&dependent * &head)], -1).apply(&self.relation)
    }
}

fn project(words: &Tensor, layer: &nn::Linear, train: bool) -> Tensor {
    words.apply(layer).gelu("none").dropout(DROPOUT, train)
}

/// For each sentence, the rows of `states` that `positions` names.
fn rows(states: &Tensor, positions: &Tensor) -> Tensor {
    let index = positions
        .unsqueeze(-1)
        .expand([-1, -1, states.size()[2]], false);
    states.gather(1, &index, false)
}
