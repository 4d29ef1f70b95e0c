//! AdamW over 32-bit master weights, for a network that computes in bfloat16.

use tch::{Kind, Tensor, nn::VarStore};

const ENCODER_RATE: f64 = 3e-4;
const PARSER_RATE: f64 = 2e-3;
const BETAS: (f64, f64) = (0.9, 0.98);
const WEIGHT_DECAY: f64 = 0.02;
const MAX_GRADIENT_NORM: f64 = 2.0;

struct Parameter {
    name: String,
    working: Tensor,
    master: Tensor,
    mean: Tensor,
    variance: Tensor,
}

pub struct Optimizer {
    parameters: Vec<Parameter>,
    frozen: Vec<(String, Tensor)>,
    steps: i32,
}

impl Optimizer {
    /// Takes master copies of the variables, and turns the variables into bfloat16.
    /// Word embeddings stay as they are, so that words unseen in the treebank keep their place.
    pub fn new(store: &mut VarStore) -> Optimizer {
        let mut variables: Vec<_> = store.variables().into_iter().collect();
        variables.sort_by(|a, b| a.0.cmp(&b.0));
        let (mut parameters, mut frozen) = (Vec::new(), Vec::new());
        for (name, working) in variables {
            let master = working.detach().copy();
            if name.contains("word_embeddings") {
                let _ = working.set_requires_grad(false);
                frozen.push((name, master));
            } else {
                let (mean, variance) = (master.zeros_like(), master.zeros_like());
                parameters.push(Parameter {
                    name,
                    working,
                    master,
                    mean,
                    variance,
                });
            }
        }
        tch::no_grad(|| store.bfloat16());
        Optimizer {
            parameters,
            frozen,
            steps: 0,
        }
    }

    /// One step at `pace` times the full rate. Gradients are returned by value and never
    /// stored on the variables, so none can carry over to the next step.
    pub fn step(&mut self, loss: &Tensor, pace: f64) {
        let working: Vec<&Tensor> = self.parameters.iter().map(|p| &p.working).collect();
        let gradients = Tensor::run_backward(&[loss], &working, false, false);
        let _guard = tch::no_grad_guard();
        let squares = gradients
            .iter()
            .map(|g| g.to_kind(Kind::Float).norm().double_value(&[]).powi(2));
        let clip = (MAX_GRADIENT_NORM / squares.sum::<f64>().sqrt()).min(1.0);
        self.steps += 1;
        let unbias = (1.0 - BETAS.1.powi(self.steps)).sqrt() / (1.0 - BETAS.0.powi(self.steps));
        for (p, gradient) in self.parameters.iter_mut().zip(gradients) {
            let rate = pace
                * if p.name.starts_with("parser") {
                    PARSER_RATE
                } else {
                    ENCODER_RATE
                };
            let mut scratch = gradient.to_kind(Kind::Float);
            scratch *= clip;
            let _ = p.mean.lerp_(&scratch, 1.0 - BETAS.0);
            let _ = p.variance.lerp_(&scratch.square_(), 1.0 - BETAS.1);
            let _ = p.variance.sqrt_out(&scratch);
            scratch += 1e-7;
            scratch *= -1.0 / (rate * unbias);
            if p.master.dim() > 1 {
                p.master *= 1.0 - rate * WEIGHT_DECAY;
            }
            let _ = p.master.addcdiv_(&p.mean, &scratch);
            p.working.copy_(&p.master);
        }
    }

    /// Every weight at full precision, by name.
    pub fn into_weights(self) -> Vec<(String, Tensor)> {
        let trained = self.parameters.into_iter().map(|p| (p.name, p.master));
        trained.chain(self.frozen).collect()
    }
}
