//! Gives one way of making sequences a share of the search that follows how well it pays.

/// What has happened so many runs ago counts about a third.
const MEMORY: f32 = 8_000.0;
const LEAST_PERCENT: f32 = 3.0;
const MOST_PERCENT: f32 = 60.0;

/// The recent gains and runs of this way, and of all others.
#[derive(Default)]
pub struct Share([(f32, f32); 2]);

impl Share {
    pub fn note(&mut self, is_own: bool, has_gained: bool) {
        let (gains, runs) = &mut self.0[usize::from(!is_own)];
        let kept = 1.0 - 1.0 / MEMORY;
        *gains = *gains * kept + f32::from(has_gained);
        *runs = *runs * kept + 1.0;
    }

    pub fn percent(&self) -> u8 {
        let [own, others] = self.0.map(|(gains, runs)| (gains + 0.2) / (runs + 200.0));
        (MOST_PERCENT * (own / (own + others)).powi(2)).max(LEAST_PERCENT) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_grows_while_it_alone_gains_and_falls_when_only_others_do() {
        let mut share = Share::default();
        assert_eq!(share.percent(), 15);
        for (gainer, range) in [(true, 55..=60), (false, 3..=3)] {
            for run in 0..100_000 {
                let is_own = run % 2 == 0;
                share.note(is_own, is_own == gainer && run % 100 < 2);
            }
            assert!(range.contains(&share.percent()), "{}", share.percent());
        }
    }
}
