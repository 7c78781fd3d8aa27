//! The common case of the route stage, one agent in each lane: the target is in sight and far off, and there is nothing
//! to decide.

use super::{BRAKING_TIME, LOOK_INTERVAL};
use crate::sim::columns::{Body, Motion};
use crate::sim::journey::{Journey, REACHED, Way};
use crate::sim::simd::{Kernel, Lanes, Mask, Vector, WIDEST};
use crate::sim::simulation::Clock;
use glam::Vec2;

/// Floats of this size are 8 apart, so the bits of its sum with a coordinate count strips of 8 m.
const STRIP_COUNTER: f32 = 1e8;

/// What makes an agent's walk in this step a plain one.
#[derive(Clone, Copy)]
pub(super) struct Routine {
    /// Strips of ground take turns to look: every step has like work, and agents in neighbouring slots take one branch.
    /// It is the turn of those whose numbers end in these bits.
    looking_strip: u32,
    strip_bits: u32,
    /// Seconds.
    approach: f32,
}

impl Routine {
    pub fn new(Clock { step, dt, .. }: Clock) -> Self {
        let strip_bits = ((LOOK_INTERVAL / dt) as u32).next_power_of_two() - 1;
        Self { looking_strip: step.wrapping_neg() & strip_bits, strip_bits, approach: BRAKING_TIME.max(dt) }
    }

    #[inline]
    pub fn is_looking(self, position: Vec2) -> bool {
        (position.y + STRIP_COUNTER).to_bits() & self.strip_bits == self.looking_strip
    }

    /// Whether it has its target in sight, and need not yet slow down for it.
    #[inline]
    pub fn goes_on(self, journey: &Journey, body: &Body, distance: f32) -> bool {
        sees_target(journey) && distance > REACHED + body.speed * self.approach
    }
}

#[inline(always)]
fn sees_target(journey: &Journey) -> bool {
    matches!(journey.way, Way::Straight | Way::Path)
}

/// Copies the targets that are in sight, and NaN for the others, which is never far. It also tells whether anyone is
/// near an exit, which may spare the commit stage reading all journeys again.
#[inline(never)]
pub(super) fn note_targets(journeys: &[Journey], targets: &mut [Vec2]) -> bool {
    let mut near_exit = 0;
    for (target, journey) in targets.iter_mut().zip(journeys) {
        let [own, none]: [u64; 2] = bytemuck::cast([journey.target, Vec2::NAN]);
        *target = bytemuck::cast(std::hint::select_unpredictable(sees_target(journey), own, none));
        near_exit += u32::from(journey.is_near_exit);
    }
    near_exit > 0
}

/// Sends on most of those who go on and do not look, and lists the places of the `rest`.
pub(super) struct Striding<'a> {
    pub routine: Routine,
    pub motions: &'a [Motion],
    pub bodies: &'a [Body],
    /// What [`note_targets`] has left, and then the velocities.
    pub preferred: &'a mut [Vec2],
    pub rest: &'a mut Vec<u32>,
}

impl Kernel for Striding<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { routine, motions, bodies, preferred, rest } = self;
        let (whole, mut listed) = (motions.len() / V::WIDTH * V::WIDTH, 0);
        rest.resize(whole + WIDEST, 0);
        let turn = V::splat(f32::from_bits(routine.looking_strip));
        for first in (0..whole).step_by(V::WIDTH) {
            let [x, y, ..] = V::transposed(bytemuck::cast_slice(&motions[first..]));
            let [_, speed, ..] = V::transposed(bytemuck::cast_slice(&bodies[first..]));
            let offset = V::split(&preferred[first..]) - Vector::new(x, y);
            let distance = offset.length();
            let is_far = (V::splat(REACHED) + speed * V::splat(routine.approach)).lt(distance);
            (offset * (speed / distance)).only(is_far).store(&mut preferred[first..]);

            let strip = (y + V::splat(STRIP_COUNTER)).masked(routine.strip_bits);
            let others = (!(is_far & (strip.lt(turn) | turn.lt(strip)))).bits();
            V::list_lanes(others, first as u32, &mut rest[listed..]);
            listed += others.count_ones() as usize;
        }
        preferred[whole..].fill(Vec2::ZERO);
        rest.truncate(listed);
        rest.extend(whole as u32..motions.len() as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Random;
    use crate::sim::simd::InstructionSet;

    #[test]
    fn lanes_send_on_those_whom_plain_code_would_and_with_the_same_bits() {
        let mut random = Random::for_test(1);
        let motions = [(); 1001].map(|()| Motion { position: random.in_disc() * 50.0, ..Motion::default() });
        let bodies = motions.map(|_| Body { speed: random.between(0.0, 2.0), ..Body::default() });
        let journeys = motions.map(|Motion { position, .. }| {
            let mut journey = Journey::new(0, 0);
            journey.way = [Way::Straight, Way::Path, Way::Field, Way::Resting][random.index(4)];
            journey.target = position + random.in_disc() * random.index(4) as f32;
            journey
        });
        for (step, instruction_set) in
            (0..9).flat_map(|step| InstructionSet::available().into_iter().map(move |it| (step, it)))
        {
            let (routine, mut preferred, mut rest) =
                (Routine::new(Clock { seed: 0, step, dt: 0.1 }), [Vec2::NAN; 1001], Vec::new());
            assert!(!note_targets(&journeys, &mut preferred));
            let (motions, bodies) = (&motions, &bodies);
            instruction_set.run(Striding { routine, motions, bodies, preferred: &mut preferred, rest: &mut rest });
            assert!(rest.len() < 900 && rest.contains(&1000));
            for place in 0..992 {
                let (position, journey) = (motions[place].position, &journeys[place]);
                let offset = journey.target - position;
                let is_plain =
                    routine.goes_on(journey, &bodies[place], offset.length()) && !routine.is_looking(position);
                assert_eq!(rest.contains(&(place as u32)), !is_plain);
                assert!(!is_plain || preferred[place] == offset * (bodies[place].speed / offset.length()));
            }
        }
    }
}
