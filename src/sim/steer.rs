//! The steer stage: each controller reads the state at the start of the step and proposes actions for its agents.

use super::columns::{Columns, batch_size};
use super::controllers::{Actions, Batch, Intent, Scene, Setting, mark_everyone, pedestrian};
use super::grid::Grid;
use super::server::{Database, Request};
use super::{AgentId, DebugDraw};
use crate::panics::caught;
use glam::Vec2;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// All that controllers have to say, but for moves.
pub(super) struct Outcome {
    pub requests: Vec<Request>,
    /// That of the agent with the lowest id, if any controller reports one.
    pub fault: Option<(AgentId, String)>,
    pub drawing: DebugDraw,
    /// Of each controller, summed over the threads.
    pub times: Vec<Duration>,
}

impl Outcome {
    pub fn new(setting: &Setting<'_>) -> Self {
        let times = vec![Duration::ZERO; setting.controllers.len()];
        Self { requests: Vec::new(), fault: None, drawing: DebugDraw::new(setting.view), times }
    }

    pub fn add(&mut self, other: Self) {
        self.requests.extend(other.requests);
        self.fault = self.fault.take().into_iter().chain(other.fault).min();
        self.drawing.extend(&other.drawing);
        self.times.iter_mut().zip(other.times).for_each(|(sum, time)| *sum += time);
    }
}

/// Those who are passed over stand still.
pub(super) fn steer(
    setting: &Setting<'_>,
    (agents, preferred, grid): (&mut Columns, &[Vec2], &Grid),
    database: &Arc<Database>,
    velocities: &mut Vec<Vec2>,
) -> Outcome {
    if setting.controllers.iter().any(|controller| pedestrian::takes_turns(&**controller)) {
        Intent::show(agents, preferred, grid, setting);
    }
    if setting.controllers.iter().any(|controller| controller.range() > 0.0) {
        mark_everyone(agents, setting.instruction_set);
    }
    // Memory and notes are taken out of the scene, so that they can be written.
    let (mut memory, mut notes) = (std::mem::take(&mut agents.memory), std::mem::take(&mut agents.notes));
    let Setting { walls, timeline, orders, origin, clock, common_radius, clearance, instruction_set, .. } = *setting;
    let scene = Scene {
        agents,
        preferred,
        grid,
        database,
        walls,
        timeline,
        orders,
        origin,
        clock,
        common_radius,
        clearance,
        instruction_set,
    };
    velocities.resize(agents.len(), Vec2::ZERO);
    let outcome = steer_in_batches(setting, &scene, (&mut memory, &mut notes), velocities);
    (agents.memory, agents.notes) = (memory, notes);
    outcome
}

fn steer_in_batches(
    setting: &Setting<'_>,
    scene: &Scene<'_>,
    (memory, notes): (&mut [f32], &mut [Vec<u8>]),
    velocities: &mut [Vec2],
) -> Outcome {
    let (agents, controllers, size) = (scene.agents, setting.controllers, batch_size(scene.agents.len()));
    let (memory_stride, mut notes) = (agents.memory_stride, notes.chunks_mut(size));
    let batches = velocities.chunks_mut(size).zip(memory.chunks_mut(size * memory_stride)).enumerate();
    let batches = batches.map(|(number, (velocities, memory))| Actions {
        first_slot: number * size,
        velocities,
        memory,
        memory_stride,
        notes: notes.next().unwrap_or_default(),
        catalogue: &scene.database.catalogue,
        step: scene.clock.step,
        requests: Vec::new(),
        drawing: DebugDraw::new(setting.view),
        fault: None,
    });
    let (mut batches, nanoseconds) =
        (Vec::from_iter(batches), Vec::from_iter(controllers.iter().map(|_| AtomicU64::new(0))));
    // The cost of a batch varies with its density, so any thread must be able to take any one.
    batches.par_iter_mut().with_max_len(1).for_each(|actions| {
        let first = actions.first_slot as u32;
        let mut slots = Vec::from_iter(first..first + actions.velocities.len() as u32);
        if !agents.tickets.is_empty() {
            slots.retain(|&slot| !agents.tickets[slot as usize].is_passed_over);
        }
        let controller_of = |slot: u32| usize::from(agents.bodies[slot as usize].controller);
        if controllers.len() > 1 {
            slots.sort_unstable_by_key(|&slot| (controller_of(slot), slot));
        }
        actions.velocities.fill(Vec2::ZERO);
        for slots in slots.chunk_by(|&a, &b| controllers.len() == 1 || controller_of(a) == controller_of(b)) {
            let (controller, start) = (&controllers[controller_of(slots[0])], Instant::now());
            let batch = Batch { scene, slots, range: controller.range() };
            // The step is then not taken, as after any other fault, and the user's work is safe.
            if let Err(cause) = caught(|| controller.steer(&batch, actions)) {
                let first = slots.iter().map(|&slot| agents.bodies[slot as usize].id).min().unwrap_or_default();
                actions.fail_at(first, format!("a controller has panicked: {cause}"));
            }
            nanoseconds[controller_of(slots[0])].fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
    });
    let times = nanoseconds.into_iter().map(|it| Duration::from_nanos(it.into_inner())).collect();
    let mut outcome = Outcome { times, ..Outcome::new(setting) };
    for Actions { requests, fault, drawing, .. } in batches {
        outcome.add(Outcome { requests, fault, drawing, times: Vec::new() });
    }
    outcome
}
