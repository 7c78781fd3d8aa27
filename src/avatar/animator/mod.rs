//! Follows a simulation through time, and keeps a figure for each of its agents.

use super::Cast;
use super::recipe::HYSTERESIS;
use crate::anim::controllers::{OneClip, fall};
use crate::anim::{AnimationController, AnimationSet, Movement, Pose};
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

/// What an agent looks like, which follows from its id and its crowd, and how it holds itself.
#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub pose: Pose,
    /// A small number that is its own for as long as it is there.
    pub seat: u32,
    pub scale: f32,
    /// Picks its colours.
    pub dice: u16,
    pub avatar: u8,
    /// Which of its avatar's controllers poses it.
    pub animation_level: u8,
}

impl Figure {
    /// The animation level of the dead, whose pose remembers the seconds since they died.
    const FALLEN: u8 = u8::MAX;

    fn new(cast: &Cast, snapshot: &Snapshot, index: usize, seat: u32) -> Self {
        let mut random = Random::new(0, Purpose::Looks, snapshot.ids[index], 0);
        let number = cast.choose(snapshot.ids[index], snapshot.crowds[index].into(), random.between(0.0, 1.0));
        let (avatar, stride_phase) = (&cast.avatars[number], random.between(0.0, 1.0));
        let mut figure = Self {
            pose: Pose { facing: Vec2::from_angle(random.between(0.0, TAU)), stride_phase, ..Pose::default() },
            seat,
            scale: 1.0 + avatar.height_spread * (random.between(0.0, 1.0) - random.between(0.0, 1.0)),
            dice: random.index(1 << 16) as u16,
            avatar: number as u8,
            animation_level: 0,
        };
        let movement = figure.movement(snapshot, index, snapshot.time, 0.0);
        OneClip.animate(avatar.character.animations(), &movement, &mut figure.pose);
        if movement.status == Status::Dead {
            (figure.animation_level, figure.pose.memory[0]) = (Self::FALLEN, f32::MAX);
        }
        figure
    }

    #[inline]
    fn movement(&self, snapshot: &Snapshot, index: usize, time: f64, elapsed: f32) -> Movement {
        Movement {
            id: snapshot.ids[index],
            status: snapshot.statuses[index],
            velocity: snapshot.velocities[index] / self.scale,
            heading: snapshot.facings[index],
            time,
            elapsed,
            chance: f32::from(self.dice) / 65_536.0,
        }
    }

    #[inline]
    fn hand_over(&mut self, level: u8) {
        if std::mem::replace(&mut self.animation_level, level) != level {
            self.pose.memory = [0.0; 2];
        }
    }

    #[cold]
    fn fall(&mut self, clips: &AnimationSet, movement: &Movement) {
        if self.animation_level != Self::FALLEN {
            self.hand_over(Self::FALLEN);
            self.pose.mix_in(clips.death(), 0.0, 0.0);
        }
        self.pose.memory[0] += movement.elapsed;
        fall::animate(clips, self.pose.memory[0], movement.chance, &mut self.pose);
    }
}

/// An avatar's controllers, as one frame needs them.
struct Troupe<'a> {
    clips: &'a AnimationSet,
    /// Each with the square of its reach.
    levels: Vec<(f32, &'a dyn AnimationController)>,
}

/// Going back in time starts afresh.
#[derive(Default)]
pub(crate) struct Animator {
    time: f64,
    /// Those of the last snapshot, in its order.
    ids: Vec<AgentId>,
    figures: Vec<Figure>,
    free_seats: Vec<u32>,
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
        if time < self.time - snapshot.dt {
            *self = Self::default();
        }
        let elapsed = (time - self.time).max(0.0) as f32;
        self.time = time;
        if self.ids != snapshot.ids {
            self.call_the_roll(cast, snapshot);
        }
        let troupes = Vec::from_iter(cast.avatars.iter().map(|avatar| {
            let reach = |it: super::recipe::Reach| it.distance(avatar.character.height(), viewer.focal, viewer.detail);
            let levels = avatar.animation.iter().map(|level| (reach(level.reach).powi(2), &*level.controller));
            Troupe { clips: avatar.character.animations(), levels: levels.collect() }
        }));
        for (index, figure) in self.figures.iter_mut().enumerate() {
            let Troupe { clips, levels } = &troupes[usize::from(figure.avatar)];
            let movement = figure.movement(snapshot, index, time, elapsed);
            if movement.status == Status::Dead {
                figure.fall(clips, &movement);
                continue;
            }
            let (square, present) = (snapshot.positions[index].distance_squared(viewer.eye), figure.animation_level);
            let slack = |level: u8| if level >= present { HYSTERESIS * HYSTERESIS } else { 1.0 };
            let passed = (0..).zip(&levels[..levels.len() - 1]).filter(|&(it, (reach, _))| square > reach * slack(it));
            figure.hand_over(passed.count() as u8);
            levels[usize::from(figure.animation_level)].1.animate(clips, &movement, &mut figure.pose);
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
            self.figures.resize(snapshot.ids.len(), Figure::new(cast, snapshot, 0, 0));
        }
        while newcomers > 0 {
            let index = kept + newcomers - 1;
            self.figures[index] = if kept > 0 && self.ids[kept - 1] == snapshot.ids[index] {
                kept -= 1;
                self.figures[kept]
            } else {
                newcomers -= 1;
                Figure::new(cast, snapshot, index, self.free_seats.pop().or_else(|| seats.next()).unwrap_or_default())
            };
        }
        self.ids.clone_from(&snapshot.ids);
    }
}

#[cfg(test)]
mod tests;
