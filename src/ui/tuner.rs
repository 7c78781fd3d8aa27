//! Holds a frame rate by moving all thresholds of representation and animation together.
//!
//! It steps down while pictures take too long, and up while they have time to spare. It never returns to a reach that
//! was too slow until pictures have become much cheaper, so it cannot swing between two.

use std::time::Duration;

/// The least and the most that it makes of the scenario's reach.
const REACHES: (f32, f32) = (0.25, 2.0);
/// The factor of one step.
const STEP: f32 = 1.25;
/// Shares of a frame's time: it is content between these.
const CONTENT: (f32, f32) = (0.7, 1.05);
/// Pictures whose costs differ by more than this factor are of different scenes.
const NEW_SCENE: f32 = 1.5;
/// Where the rate cannot be had, it gives up no detail for less than this factor in time.
const WORTHWHILE: f32 = 1.2;
/// It goes by the median of so many.
const SAMPLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Searching,
    Holding,
    /// Even the least reach is too slow.
    OutOfReach,
}

pub(super) struct Tuner {
    pub is_on: bool,
    /// Frames a second.
    pub target: f32,
    verdict: Verdict,
    reach: f32,
    /// In seconds.
    samples: Vec<f32>,
    /// The reaches that were too slow in this scene, with their costs, widest first.
    too_slow: Vec<(f32, f32)>,
    /// What a picture cost when it came to rest.
    resting: Option<f32>,
}

impl Tuner {
    pub fn new(is_software: bool) -> Self {
        let (target, reach) = if is_software { (10.0, STEP.powi(-2)) } else { (60.0, 1.0) };
        let (samples, too_slow) = Default::default();
        Self { is_on: is_software, target, verdict: Verdict::Searching, reach, samples, too_slow, resting: None }
    }

    pub fn reach(&self) -> f32 {
        if self.is_on { self.reach } else { 1.0 }
    }

    /// What to say beside a picture of this cost. It acts only on several, which never come while the run is paused.
    pub fn verdict_on(&self, cost: Duration) -> Verdict {
        match self.verdict {
            Verdict::Holding if cost.as_secs_f32() * self.target > CONTENT.1 => Verdict::Searching,
            verdict => verdict,
        }
    }

    /// For when what it has learned no longer holds.
    pub fn start_again(&mut self) {
        (self.verdict, self.resting) = (Verdict::Searching, None);
        self.samples.clear();
        self.too_slow.clear();
    }

    /// Takes the cost of a picture that was drawn at some `reach`.
    pub fn note(&mut self, reach: f32, cost: Duration) {
        self.samples.extend((self.is_on && reach == self.reach).then_some(cost.as_secs_f32()));
        if self.samples.len() == SAMPLES {
            self.samples.sort_by(f32::total_cmp);
            let median = std::mem::take(&mut self.samples)[SAMPLES / 2];
            self.judge(median);
        }
    }

    fn judge(&mut self, cost: f32) {
        if self.resting.is_some_and(|before| cost.max(before) > NEW_SCENE * cost.min(before)) {
            self.start_again();
        }
        let (load, wider) = (cost * self.target, (self.reach * STEP).min(REACHES.1));
        let is_barred = self.too_slow.last().is_some_and(|&(reach, _)| wider >= 0.99 * reach);
        match self.verdict {
            Verdict::OutOfReach if load > CONTENT.1 => self.rest(Verdict::OutOfReach, cost),
            _ if load > CONTENT.1 => {
                self.too_slow.push((self.reach, cost));
                if self.reach > REACHES.0 {
                    let steps = if load > 2.0 { 2 } else { 1 };
                    self.move_to((self.reach / STEP.powi(steps)).max(REACHES.0));
                } else if let Some(&(reach, _)) = self.too_slow.iter().find(|it| it.1 <= WORTHWHILE * cost) {
                    self.move_to(reach);
                    self.verdict = Verdict::OutOfReach;
                }
            }
            _ if load < CONTENT.0 && wider > self.reach && !is_barred => self.move_to(wider),
            _ => self.rest(Verdict::Holding, cost),
        }
    }

    fn move_to(&mut self, reach: f32) {
        (self.reach, self.verdict, self.resting) = (reach, Verdict::Searching, None);
    }

    fn rest(&mut self, verdict: Verdict, cost: f32) {
        self.verdict = verdict;
        self.resting.get_or_insert(cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;

    /// Runs it on pictures of this cost in ms, give or take a tenth. Returns the reaches of the second half.
    fn tune(tuner: &mut Tuner, cost: impl Fn(f32) -> f32) -> Vec<f32> {
        let mut random = Random::for_test(1);
        let mut turn = || {
            let noise = 0.9 + 0.2 * random.share() as f32;
            tuner.note(tuner.reach(), Duration::from_secs_f32(cost(tuner.reach()) * noise / 1000.0));
            tuner.reach()
        };
        let mut reaches = Vec::from_iter((0..600).map(|_| turn())).split_off(300);
        reaches.dedup();
        reaches
    }

    fn at_60() -> Tuner {
        Tuner { is_on: true, ..Tuner::new(false) }
    }

    #[test]
    fn it_comes_to_rest_within_the_budget_and_follows_the_scene() {
        let mut tuner = at_60();
        for crowd in [40.0, 5.0, 100.0, 12.0] {
            let cost = |reach: f32| 2.0 + crowd * reach * reach;
            let [reach] = tune(&mut tuner, cost)[..] else { panic!("it swings at {crowd}") };
            assert!((8.0..17.5).contains(&cost(reach)), "{} ms at {crowd}", cost(reach));
            assert_eq!(tuner.verdict, Verdict::Holding);
        }
    }

    #[test]
    fn it_does_not_claim_to_hold_the_rate_beside_a_slow_picture() {
        let mut tuner = at_60();
        tune(&mut tuner, |_| 14.0);
        let verdicts = [14, 30].map(|cost| tuner.verdict_on(Duration::from_millis(cost)));
        assert_eq!(verdicts, [Verdict::Holding, Verdict::Searching]);
    }

    #[test]
    fn it_does_not_swing_across_a_cliff() {
        let reaches = tune(&mut at_60(), |reach| if reach > 0.7 { 50.0 } else { 3.0 });
        assert!(matches!(reaches[..], [reach] if (0.5..=0.7).contains(&reach)), "{reaches:?}");
    }

    #[test]
    fn it_keeps_the_detail_where_giving_it_up_does_not_help() {
        let mut tuner = at_60();
        assert_eq!(tune(&mut tuner, |reach| 40.0 + reach), [1.0]);
        assert_eq!(tuner.verdict, Verdict::OutOfReach);
    }
}
