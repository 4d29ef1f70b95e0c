//! The requests and tokens that a run may still spend.

use std::sync::Mutex;

use super::Message;

/// Code has about three to four bytes a token.
const BYTES_PER_TOKEN: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub requests: u64,
    pub tokens: u64,
}

pub struct Budget {
    pub limit: Cost,
    spent: Mutex<Cost>,
}

/// For a server that has not counted yet, or does not.
pub fn tokens_in(text: &str) -> u64 {
    text.len().div_ceil(BYTES_PER_TOKEN) as u64
}

pub fn tokens_of(messages: &[Message]) -> u64 {
    messages
        .iter()
        .map(|message| tokens_in(&message.content))
        .sum()
}

impl Budget {
    pub fn new(limit: Cost) -> Self {
        Self {
            limit,
            spent: Mutex::default(),
        }
    }

    /// Sets aside one request, and the most tokens that it can take, if both are left.
    pub fn reserve(&self, tokens: u64) -> bool {
        let mut spent = self.spent.lock().expect("no holder panics");
        let after = Cost {
            requests: spent.requests + 1,
            tokens: spent.tokens.saturating_add(tokens),
        };
        let fits = after.requests <= self.limit.requests && after.tokens <= self.limit.tokens;
        if fits {
            *spent = after;
        }
        fits
    }

    pub fn settle(&self, reserved: u64, used: u64) {
        let mut spent = self.spent.lock().expect("no holder panics");
        spent.tokens = spent.tokens.saturating_sub(reserved).saturating_add(used);
    }

    /// Counts an answer from the cache as it was counted when it came, so that a rerun stops where
    /// the run did.
    pub fn charge(&self, cost: Cost) {
        let mut spent = self.spent.lock().expect("no holder panics");
        spent.requests = spent.requests.saturating_add(cost.requests);
        spent.tokens = spent.tokens.saturating_add(cost.tokens);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_that_are_out_cannot_overdraw_it_together() {
        let budget = Budget::new(Cost {
            requests: 2,
            tokens: 100,
        });
        assert!(budget.reserve(60) && !budget.reserve(60));
        budget.settle(60, 30);
        assert!(budget.reserve(60) && !budget.reserve(1));
    }
}
