//! The steer stage: each controller reads the state at the start of the step and proposes actions for its agents.

use super::DebugDraw;
use super::columns::{LARGEST_BATCH, batch_size};
use super::controllers::{Actions, AgentController, Batch, Scene};
use super::geometry::Bounds;
use glam::Vec2;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(super) struct Outcome {
    /// That of the agent with the lowest id, if any controller reports one.
    pub fault: Option<String>,
    pub drawing: DebugDraw,
    /// Of each controller, summed over the threads.
    pub times: Vec<Duration>,
}

/// The agents' memory and notes are taken out of the scene, so that they can be written. What controllers draw is kept
/// if it is in `view`.
pub(super) fn steer(
    scene: &Scene<'_>,
    controllers: &[Arc<dyn AgentController>],
    (memory, notes): (&mut [f32], &mut [Vec<u8>]),
    velocities: &mut Vec<Vec2>,
    view: Option<Bounds>,
) -> Outcome {
    let (agents, size) = (scene.agents, batch_size(scene.agents.len()));
    velocities.resize(agents.len(), Vec2::ZERO);
    let (memory_stride, mut notes) = (agents.memory_stride, notes.chunks_mut(size));
    let batches = velocities.chunks_mut(size).zip(memory.chunks_mut(size * memory_stride)).enumerate();
    let batches = batches.map(|(number, (velocities, memory))| {
        let notes = notes.next().unwrap_or_default();
        let drawing = DebugDraw::new(view);
        Actions { first_slot: number * size, velocities, memory, memory_stride, notes, drawing, fault: None }
    });
    let (mut batches, nanoseconds) =
        (Vec::from_iter(batches), Vec::from_iter(controllers.iter().map(|_| AtomicU64::new(0))));
    // The cost of a batch varies with its density, so any thread must be able to take any one.
    batches.par_iter_mut().with_max_len(1).for_each(|actions| {
        let slots = &mut [0; LARGEST_BATCH][..actions.velocities.len()];
        slots.iter_mut().zip(actions.first_slot as u32..).for_each(|(place, slot)| *place = slot);
        let controller_of = |slot: u32| usize::from(agents.bodies[slot as usize].controller);
        if controllers.len() > 1 {
            slots.sort_unstable_by_key(|&slot| (controller_of(slot), slot));
        }
        actions.velocities.fill(Vec2::ZERO);
        for slots in slots.chunk_by(|&a, &b| controllers.len() == 1 || controller_of(a) == controller_of(b)) {
            let (controller, start) = (&controllers[controller_of(slots[0])], Instant::now());
            controller.steer(&Batch { scene, slots, range: controller.range() }, actions);
            nanoseconds[controller_of(slots[0])].fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
    });
    let mut drawing = DebugDraw::new(view);
    batches.iter().for_each(|actions| drawing.extend(&actions.drawing));
    Outcome {
        fault: batches.into_iter().filter_map(|actions| actions.fault).min().map(|(_, message)| message),
        drawing,
        times: nanoseconds.into_iter().map(|it| Duration::from_nanos(it.into_inner())).collect(),
    }
}
