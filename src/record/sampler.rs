//! Turns steps into frames at any rate. Frames that fall between two steps are interpolated.

use crate::sim::story::SAME_TIME;
use crate::sim::{Snapshot, Status};

/// Takes a frame, with its number.
type Taker<'a> = &'a mut dyn FnMut(u64, &Snapshot) -> anyhow::Result<()>;

pub(crate) struct Sampler {
    frame_rate: f64,
    /// The next, once it has begun.
    frame: Option<u64>,
    /// Those who left since the last frame. Their last row is in the next one.
    departed: Snapshot,
}

impl Sampler {
    pub fn new(frame_rate: f64) -> Self {
        Self { frame_rate, frame: None, departed: Snapshot::default() }
    }

    /// Takes every step in turn.
    pub fn add(&mut self, step: &Snapshot, take: Taker<'_>) -> anyhow::Result<()> {
        let mut number = self.frame.unwrap_or(((step.time - SAME_TIME) * self.frame_rate).ceil() as u64);
        let (mut time, mut is_taken) = (number as f64 / self.frame_rate, false);
        while time < step.time + SAME_TIME {
            is_taken = time > step.time - SAME_TIME;
            if is_taken && self.departed.ids.is_empty() {
                take(number, step)?;
            } else {
                take(number, &self.frame_at(step, time, is_taken))?;
            }
            (number, time) = (number + 1, (number + 1) as f64 / self.frame_rate);
        }
        self.frame = Some(number);
        if !is_taken && step.statuses.contains(&Status::Left) {
            let earlier = std::mem::replace(&mut self.departed, step.deserted());
            (0..earlier.ids.len()).for_each(|index| self.departed.push(&earlier, index));
            let leavers = (0..step.ids.len()).filter(|&index| step.statuses[index] == Status::Left);
            leavers.for_each(|index| self.departed.push(step, index));
            self.departed.exits_taken = [earlier.exits_taken, step.exits_taken.clone()].concat();
        }
        Ok(())
    }

    /// Those who left after the last frame get one more, with the dead of the `last` step. While anyone is still there,
    /// the run has ended before that frame, and they would seem to have left too.
    pub fn finish(mut self, last: &Snapshot, take: Taker<'_>) -> anyhow::Result<()> {
        let is_due = !self.departed.ids.is_empty() && last.tally.remaining() == 0;
        let Some(number) = self.frame.filter(|_| is_due) else { return Ok(()) };
        let mut dead = last.deserted();
        (0..last.ids.len()).filter(|&it| last.statuses[it] == Status::Dead).for_each(|index| dead.push(last, index));
        take(number, &self.frame_at(&dead, number as f64 / self.frame_rate, true))
    }

    fn frame_at(&mut self, step: &Snapshot, time: f64, is_at_step: bool) -> Snapshot {
        let departed = std::mem::take(&mut self.departed);
        let mut leavers = Vec::from_iter(0..departed.ids.len());
        leavers.sort_by_key(|&index| std::cmp::Reverse(departed.ids[index]));
        let mut frame = Snapshot { time, dt: self.frame_rate.recip(), ..step.deserted() };
        for (index, &id) in step.ids.iter().enumerate() {
            while let Some(leaver) = leavers.pop_if(|leaver| departed.ids[*leaver] < id) {
                frame.push(&departed, leaver);
            }
            frame.push(step, index);
            if !is_at_step {
                let last = frame.ids.len() - 1;
                frame.positions[last] = step.position_at(index, time);
                if frame.statuses[last] == Status::Left {
                    frame.statuses[last] = Status::Walking;
                }
            }
        }
        leavers.into_iter().rev().for_each(|leaver| frame.push(&departed, leaver));
        frame.exits_taken = departed.exits_taken;
        frame.exits_taken.extend(step.exits_taken.iter().filter(|_| is_at_step));
        frame.exits_taken.sort_unstable();
        frame
    }
}
