//! Follows a simulation through time, and keeps a figure for each of its agents.

mod gestures;

use super::cast::{AnimationLevel, Avatar, Cast};
use crate::anim::controllers::OneClip;
use crate::anim::{AnimationController, AnimationSet, Figure, Instant, Pose};
use crate::sim::detail::pick_level;
use crate::sim::random::Purpose;
use crate::sim::{AgentId, Random, Snapshot, Status};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// Where levels of detail are measured from.
#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    pub eye: Vec3,
    /// The pixels that a metre takes up from a metre away.
    pub focal: f32,
    /// Every level reaches this many times as far. It is infinite if all get the finest.
    pub detail: f32,
}

impl Viewer {
    pub const EVERYWHERE: Self = Self { eye: Vec3::ZERO, focal: 1.0, detail: f32::INFINITY };
}

/// Levels are picked, and those below the finest posed, this often a second. The crowd takes turns in chunks.
const COARSE_RATE: f64 = 15.0;
const CHUNK: usize = 1024;
/// Each chunk's turn is this share of a period after the last one's: the golden ratio spreads any number evenly.
const STAGGER: f64 = 0.618;
/// A step back in time of more than this is a leap, in seconds.
const LEAP: f64 = 1.0;

/// What an agent looks like follows from its id and its crowd.
fn new_figure(cast: &Cast, snapshot: &Snapshot, index: usize, seat: u32) -> Figure {
    let mut random = Random::new(0, Purpose::Looks, snapshot.ids[index], 0);
    let number = cast.choose(snapshot.ids[index], snapshot.crowds[index].into(), random.between(0.0, 1.0));
    let (avatar, stride_phase) = (&cast.avatars[number], random.between(0.0, 1.0));
    let mut figure = Figure {
        pose: Pose { facing: Vec2::from_angle(random.between(0.0, TAU)), stride_phase, ..Pose::default() },
        seat,
        scale: 1.0 + avatar.height_spread * (random.between(0.0, 1.0) - random.between(0.0, 1.0)),
        dice: random.index(1 << 16) as u16,
        avatar: number as u8,
        animation_level: 0,
    };
    let movement = figure.movement(Instant { snapshot, time: snapshot.time, elapsed: 0.0 }, index);
    OneClip.animate(avatar.character.animations(), &movement, &mut figure.pose);
    if movement.status == Status::Dead {
        (figure.animation_level, figure.pose.memory[0]) = (Figure::FALLEN, f32::MAX);
    }
    figure
}

/// An avatar's controllers, as one frame needs them.
struct Troupe<'a> {
    clips: &'a AnimationSet,
    /// Each with its reach, in metres.
    levels: Vec<(f32, &'a dyn AnimationController)>,
}

impl<'a> Troupe<'a> {
    fn new(Avatar { character, animation, .. }: &'a Avatar, viewer: Viewer) -> Self {
        let reach = |level: &AnimationLevel| level.reach.distance(character.height(), viewer.focal, viewer.detail);
        Self {
            clips: character.animations(),
            levels: animation.iter().map(|it| (reach(it), &*it.controller)).collect(),
        }
    }

    /// For someone who has the level `present`.
    fn level_at(&self, distance: f32, present: u8) -> u8 {
        pick_level(self.levels.iter().map(|&(reach, _)| reach), distance, present)
    }
}

/// The time of the last frame, and which way it was going.
#[derive(Default)]
struct Clock {
    time: f64,
    /// The time of that frame's snapshot.
    step_end: f64,
    is_reversed: bool,
}

impl Clock {
    /// Returns the time to animate forwards from, and whether it is really as far the other way.
    fn go_to(&mut self, time: f64, step_end: f64) -> (f64, bool) {
        let last = self.time;
        // Within a step, it may be only the jitter of a live run's clock.
        let is_reversed = time < last && (self.is_reversed || step_end < self.step_end);
        *self = Self { time, step_end, is_reversed: is_reversed || self.is_reversed && time == last };
        (if is_reversed { 2.0 * time - last } else { last.min(time) }, is_reversed)
    }
}

/// A leap back in time starts afresh. Smaller steps back turn the strides round.
#[derive(Default)]
pub(crate) struct Animator {
    clock: Clock,
    /// That of the last viewer.
    detail: f32,
    /// Those of the last snapshot, in its order.
    ids: Vec<AgentId>,
    figures: Vec<Figure>,
    free_seats: Vec<u32>,
    gestures: gestures::Gestures,
}

impl Animator {
    /// In the order of the last snapshot.
    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    /// Every seat's number is below this.
    pub fn seats(&self) -> usize {
        self.figures.len() + self.free_seats.len()
    }

    /// Poses everyone for a `time` within the snapshot's step, or after it if the run is over.
    pub fn advance(&mut self, cast: &Cast, snapshot: &Snapshot, time: f64, viewer: Viewer) {
        if time < self.clock.time - LEAP {
            *self = Self::default();
        }
        if self.ids != snapshot.ids {
            self.call_the_roll(cast, snapshot);
        }
        let (before, is_reversed) = self.clock.go_to(time, snapshot.time);
        // While it is paused, or when the levels are new, nobody waits for their turn.
        let are_all_due =
            std::mem::replace(&mut self.detail, viewer.detail) != viewer.detail || before == time || is_reversed;
        let troupes = Vec::from_iter(cast.avatars.iter().map(|avatar| Troupe::new(avatar, viewer)));
        let fine = Instant { snapshot, time, elapsed: (time - before) as f32 };
        for (number, chunk) in self.figures.chunks_mut(CHUNK).enumerate() {
            let [last_turn, turn] = [before, time].map(|time| (time * COARSE_RATE + STAGGER * number as f64).floor());
            let coarse = Instant { elapsed: ((turn - last_turn) / COARSE_RATE) as f32, ..fine };
            let is_due = are_all_due || turn > last_turn;
            for (index, figure) in (number * CHUNK..).zip(chunk) {
                if !is_due && (1..Figure::FALLEN).contains(&figure.animation_level) {
                    continue;
                }
                let troupe = &troupes[usize::from(figure.avatar)];
                if snapshot.statuses[index] == Status::Dead {
                    figure.fall(troupe.clips, fine, index);
                    continue;
                }
                if is_due || figure.animation_level == Figure::FALLEN {
                    let distance = snapshot.positions[index].distance(viewer.eye);
                    figure.hand_over(troupe.level_at(distance, figure.animation_level));
                }
                let movement = figure.movement(if figure.animation_level == 0 { fine } else { coarse }, index);
                let phase = figure.pose.stride_phase;
                troupe.levels[usize::from(figure.animation_level)].1.animate(troupe.clips, &movement, &mut figure.pose);
                if is_reversed {
                    figure.pose.stride_phase = (2.0 * phase - figure.pose.stride_phase).rem_euclid(1.0);
                }
            }
        }
        self.gestures.apply(cast, &mut self.figures, fine);
    }

    /// Takes up an edit to the cast or to the crowds. Those whom it leaves as they were keep their stride.
    pub fn recast(&mut self, [old, new]: [&Cast; 2], snapshot: &Snapshot) {
        let controllers = |cast: &Cast| {
            Vec::from_iter(cast.avatars.iter().map(|avatar| Vec::from_iter(avatar.animation.iter().map(|it| it.name))))
        };
        let are_alike = old.looks_like(new) && controllers(old) == controllers(new);
        self.call_the_roll(new, snapshot);
        for (index, figure) in self.figures.iter_mut().enumerate() {
            let fresh = new_figure(new, snapshot, index, figure.seat);
            if are_alike && fresh.avatar == figure.avatar {
                figure.scale = fresh.scale;
            } else {
                *figure = Figure { pose: Pose { facing: figure.pose.facing, ..fresh.pose }, ..fresh };
            }
        }
    }

    /// Drops those who have left, and adds those who have come, in place. Both lists of ids ascend.
    fn call_the_roll(&mut self, cast: &Cast, snapshot: &Snapshot) {
        let (mut kept, mut next) = (0, 0);
        for index in 0..self.ids.len() {
            let id = self.ids[index];
            next += snapshot.ids[next..].iter().take_while(|&&other| other < id).count();
            if snapshot.ids.get(next) == Some(&id) {
                (self.ids[kept], self.figures[kept]) = (id, self.figures[index]);
                kept += 1;
            } else {
                self.free_seats.push(self.figures[index].seat);
            }
        }
        self.figures.truncate(kept);
        let (mut seats, mut newcomers) = (self.seats() as u32.., snapshot.ids.len() - kept);
        if newcomers > 0 {
            self.figures.resize(snapshot.ids.len(), new_figure(cast, snapshot, 0, 0));
        }
        while newcomers > 0 {
            let index = kept + newcomers - 1;
            self.figures[index] = if kept > 0 && self.ids[kept - 1] == snapshot.ids[index] {
                kept -= 1;
                self.figures[kept]
            } else {
                newcomers -= 1;
                new_figure(cast, snapshot, index, self.free_seats.pop().or_else(|| seats.next()).unwrap_or_default())
            };
        }
        self.ids.clone_from(&snapshot.ids);
    }
}

#[cfg(test)]
mod tests;
