//! A batch, cut into blocks of one agent a lane.

use super::{Actions, Batch, Scene};
use crate::sim::geometry::Bounds;
use crate::sim::simd::{Kernel, Lanes, Vector};

/// More than any sum of coordinates is out by, in metres.
pub(super) const ROUNDING: f32 = 0.004;

/// A controller that is written once for every instruction set.
pub(super) trait BlockController: Copy {
    fn steer_blocks<V: Lanes>(self, batch: &Batch<'_>, actions: &mut Actions<'_>);

    /// Calls [`Self::steer_blocks`] with the lanes of the scene's instruction set.
    fn dispatch(self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        batch.scene.instruction_set.run(Steering { controller: self, batch, actions });
    }
}

struct Steering<'a, 'b, C> {
    controller: C,
    batch: &'a Batch<'a>,
    actions: &'a mut Actions<'b>,
}

impl<C: BlockController> Kernel for Steering<'_, '_, C> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        self.controller.steer_blocks::<V>(self.batch, self.actions);
    }
}

/// Agents that stand close together in one row of the grid, one in each lane. Spare lanes repeat the last.
pub(super) struct Block<'a, V> {
    slots: &'a [u32],
    /// The first slot, if the agents fill the lanes and stand one after another, as they mostly do.
    run: Option<usize>,
    pub position: Vector<V>,
    pub velocity: Vector<V>,
    pub preferred: Vector<V>,
    pub radius: V,
    pub speed: V,
    /// The bits of the id, which compare as floats just as they do as whole numbers.
    pub id: V,
}

/// What is left of a batch.
pub(super) struct Blocks<'a> {
    rest: &'a [u32],
    row_end: u32,
}

impl<'a> Blocks<'a> {
    pub fn of(batch: &Batch<'a>) -> Self {
        Self { rest: batch.slots, row_end: 0 }
    }

    #[inline(always)]
    pub fn take<V: Lanes>(&mut self, scene: &Scene<'_>) -> Option<Block<'a, V>> {
        let Self { rest, row_end } = self;
        if rest.first()? >= row_end {
            *row_end = scene.grid.row_end(rest[0]);
        }
        let is_full = rest.get(V::WIDTH - 1).is_some_and(|slot| slot < row_end);
        let count = if is_full { V::WIDTH } else { rest.iter().take(V::WIDTH).filter(|&slot| slot < row_end).count() };
        Some(Block::load(scene, rest.split_off(..count)?))
    }
}

impl<'a, V: Lanes> Block<'a, V> {
    #[inline(always)]
    fn load(scene: &Scene<'_>, slots: &'a [u32]) -> Self {
        let (first, is_full) = (slots[0] as usize, slots.len() == V::WIDTH);
        let run = (is_full && slots[V::WIDTH - 1] as usize == first + V::WIDTH - 1).then_some(first);

        let motions: &[[f32; 4]] = bytemuck::cast_slice(&scene.agents.motions);
        let bodies: &[[f32; 4]] = bytemuck::cast_slice(&scene.agents.bodies);
        let ([x, y, velocity_x, velocity_y], [radius, speed, id, _], preferred) = if run.is_some() {
            (V::transposed(&motions[first..]), V::transposed(&bodies[first..]), V::split(&scene.preferred[first..]))
        } else {
            let slot = |lane: usize| slots[lane.min(slots.len() - 1)];
            let numbers = V::from_fn(|lane| f32::from_bits(slot(lane)));
            (
                numbers.gather(motions),
                numbers.gather(bodies),
                Vector::from_fn(|lane| scene.preferred[slot(lane) as usize]),
            )
        };
        let (position, velocity) = (Vector::new(x, y), Vector::new(velocity_x, velocity_y));
        Self { slots, run, position, velocity, preferred, radius, speed, id }
    }

    /// The slot of the agent in a lane.
    #[inline(always)]
    pub fn slot(&self, lane: usize) -> usize {
        self.slots[lane.min(self.slots.len() - 1)] as usize
    }

    /// The lanes of those who have somewhere to go, and have neither arrived nor have to wait.
    #[inline(always)]
    pub fn is_under_way(&self) -> V::Mask {
        V::zero().lt(self.preferred.length_squared())
    }

    /// The columns of each agent's [`Intent`](super::Intent).
    #[inline(always)]
    pub fn intent(&self, scene: &Scene<'_>) -> [V; 4] {
        let intents: &[[f32; 4]] = bytemuck::cast_slice(&scene.agents.intents);
        match self.run {
            Some(first) => V::transposed(&intents[first..]),
            None => V::from_fn(|lane| f32::from_bits(self.slot(lane) as u32)).gather(intents),
        }
    }

    /// The first numbers of each agent's memory.
    #[inline(always)]
    pub fn recall_all<const N: usize>(&self, actions: &mut Actions<'_>) -> [V; N] {
        let mut kept = [V::zero(); N];
        for lane in 0..V::WIDTH {
            let memory = &actions.memory_of_slot(self.slot(lane))[..N];
            for number in 0..N {
                kept[number].lanes_mut()[lane] = memory[number];
            }
        }
        kept
    }

    /// Proposes a velocity for each agent, and replaces the first numbers of its memory.
    #[inline(always)]
    pub fn walk_keeping<const N: usize>(&self, velocity: Vector<V>, kept: [V; N], actions: &mut Actions<'_>) {
        for (lane, &slot) in (0..V::WIDTH).zip(self.slots) {
            actions.walk_slot(slot as usize, velocity.lane(lane));
            let memory = &mut actions.memory_of_slot(slot as usize)[..N];
            for number in 0..N {
                memory[number] = kept[number].lanes()[lane];
            }
        }
    }

    /// The first number of each agent's memory.
    #[inline(always)]
    pub fn recall(&self, actions: &mut Actions<'_>) -> V {
        let Some(first) = self.run.filter(|_| actions.memory_stride == 1) else {
            return self.recall_all::<1>(actions)[0];
        };
        let mut kept = V::zero();
        kept.lanes_mut().copy_from_slice(&actions.memory[first - actions.first_slot..][..V::WIDTH]);
        kept
    }

    /// Proposes a velocity for each agent, and replaces the first number of its memory.
    #[inline(always)]
    pub fn walk(&self, velocity: Vector<V>, kept: V, actions: &mut Actions<'_>) {
        let Some(first) = self.run.filter(|_| actions.memory_stride == 1) else {
            return self.walk_keeping(velocity, [kept], actions);
        };
        let first = first - actions.first_slot;
        actions.memory[first..][..V::WIDTH].copy_from_slice(kept.lanes());
        velocity.store(&mut actions.velocities[first..]);
    }
}

/// The box that holds a disc in each lane, and a little more against rounding.
#[inline(always)]
pub(super) fn bounds_of_discs<V: Lanes>(centre: Vector<V>, radius: V) -> Bounds {
    Bounds::of_discs(centre, radius + V::splat(ROUNDING))
}
