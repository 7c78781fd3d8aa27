//! Doors. One that shuts is closed to routes at once, and becomes a wall as soon as nobody stands in it.

use super::cluster::Peers;
use super::columns::Columns;
use super::geometry::Segment;
use super::goals::place::Patch;
use super::grid::Grid;
use super::nav::Navigator;
use super::world::World;
use geo::BooleanOps;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A centre this close to a doorway, in metres, is in it.
const THRESHOLD: f32 = 0.02;

#[derive(Clone)]
pub(crate) struct Door {
    pub name: String,
    pub patch: Patch,
    pub starts_shut: bool,
}

/// The world with some doors shut. `open` is the one with none.
pub(crate) fn world_without<'a>(open: &Arc<World>, shut: impl Iterator<Item = &'a Door>) -> Arc<World> {
    let shut: Vec<_> = shut.flat_map(|door| &door.patch.shape).collect();
    if shut.is_empty() {
        return open.clone();
    }
    Arc::new(World::new(open.origin, &open.floor.difference(&geo::unary_union(shut))))
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum State {
    Open,
    Closing,
    Shut,
}

impl State {
    /// Whether routes avoid the door.
    pub fn is_shut(self) -> bool {
        self != Self::Open
    }
}

pub(super) struct Doors {
    pub states: Vec<State>,
    /// The walls that bodies meet.
    pub solid: Arc<World>,
    is_solid_outdated: bool,
}

impl Doors {
    pub fn new(doors: &[Door], solid: Arc<World>) -> Self {
        let states = doors.iter().map(|door| if door.starts_shut { State::Shut } else { State::Open });
        Self { states: states.collect(), solid, is_solid_outdated: false }
    }

    /// As a checkpoint has them. `staying` is the floor that routes use.
    pub fn restored(states: Vec<State>, doors: &[Door], open: &Arc<World>, staying: &Arc<World>) -> Self {
        Self { solid: solid_world(&states, doors, open, staying), states, is_solid_outdated: false }
    }

    /// Returns whether that changes anything.
    pub fn set(&mut self, door: usize, is_shut: bool) -> bool {
        let changes = is_shut == (self.states[door] == State::Open);
        if changes {
            self.states[door] = if is_shut { State::Closing } else { State::Open };
            self.is_solid_outdated = true;
        }
        changes
    }

    /// For each door, whether routes avoid it.
    pub fn are_shut(&self) -> impl Iterator<Item = bool> {
        self.states.iter().map(|state| state.is_shut())
    }

    /// Closes the doors that are clear, and returns who stands in the others, each with its way out.
    pub fn close(
        &mut self,
        doors: &[Door],
        open: &Arc<World>,
        navigator: &Navigator,
        (agents, grid, peers): (&Columns, &Grid, &Peers),
    ) -> Vec<(usize, Vec2)> {
        let mut in_the_way = Vec::new();
        for (door, state) in doors.iter().zip(&mut self.states).filter(|(_, state)| **state == State::Closing) {
            let (area, before) = (&door.patch.area, in_the_way.len());
            for slot in grid.slots_near(area.bounds.grown(THRESHOLD)) {
                let (position, reach) = (agents.motions[slot].position, area.bounds.size().length() + THRESHOLD);
                if area.contains(position) || area.edges.iter().any(|edge| edge.distance_to(position) < THRESHOLD) {
                    in_the_way.push((slot, way_out(position, reach, &navigator.world, &self.solid)));
                }
            }
            if !peers.any(in_the_way[before..].iter().any(|&(slot, _)| agents.is_own(slot))) {
                (*state, self.is_solid_outdated) = (State::Shut, true);
            }
        }
        if std::mem::take(&mut self.is_solid_outdated) {
            self.solid = solid_world(&self.states, doors, open, &navigator.world);
        }
        in_the_way
    }
}

/// The floor that bodies have. Unless a door is still closing, it is the one that routes use, which is `staying`.
fn solid_world(states: &[State], doors: &[Door], open: &Arc<World>, staying: &Arc<World>) -> Arc<World> {
    let shut = doors.iter().zip(states).filter(|(_, state)| **state == State::Shut).map(|(door, _)| door);
    if states.contains(&State::Closing) { world_without(open, shut) } else { staying.clone() }
}

/// The direction to the nearest floor that stays.
fn way_out(position: Vec2, reach: f32, staying: &World, solid: &World) -> Vec2 {
    const STEP_IN: f32 = 0.3; // m
    let spot = |wall: Segment| {
        let inset = (wall.along() * 0.5).clamp_length_max(STEP_IN);
        let foot = position - Segment::new(wall.start + inset, wall.end - inset).offset_to(position);
        foot + wall.along().normalize().perp() * STEP_IN
    };
    let spots = staying.walls.within(position, reach).map(spot).filter(|&it| solid.walls.is_clear(position, it, 0.0));
    let nearest = spots.min_by(|a, b| a.distance_squared(position).total_cmp(&b.distance_squared(position)));
    nearest.map_or(Vec2::ZERO, |spot| (spot - position).normalize_or_zero())
}
