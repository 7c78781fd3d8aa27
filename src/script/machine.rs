//! Steers agents with a script, on one thread at a time.

use super::dealings::{self, Counter};
use super::sandbox::Sandbox;
use super::{Listing, state};
use crate::input::InputError;
use crate::sim::{Actions, Agent, Batch, DebugDraw, ParameterValues, Random, Segment};
use glam::Vec2;
use mlua::{Buffer, Function, Lua, Table, Value};
use std::cell::RefCell;

/// A script sees no more than the nearest so many of each.
const MOST_NEIGHBOURS: usize = 64;
const MOST_WALLS: usize = 32;
/// In what an agent perceives: of itself, of each neighbour and of each wall.
const MOST_NUMBERS: usize = 13 + 7 * MOST_NEIGHBOURS + 6 * MOST_WALLS;
/// Vectors hold `f32`, so beyond this, in metres, they count from the middle of the world instead.
const FARTHEST_ORIGIN: f64 = 10_000.0;

pub(super) struct Machine {
    sandbox: Sandbox,
    steer: Function,
    crowds: Table,
    /// What an agent perceives, as the prelude reads it. One copy is far quicker than setting each field from here.
    data: Buffer,
    numbers: Vec<f32>,
}

/// What a script draws with while it steers a batch.
struct Pen {
    drawing: DebugDraw,
    /// From the engine's coordinates to the script's.
    shift: Vec2,
}

/// Serves the prelude's `draw`.
pub(super) fn sketch(
    lua: &Lua,
    (shape, x, y, a, b, colour): (u8, f32, f32, f32, f32, Option<u32>),
) -> mlua::Result<()> {
    const AMBER: u32 = 0xffb000;
    let Some(mut pen) = lua.app_data_mut::<Pen>() else { return Ok(()) };
    let (from, to, colour) = (Vec2::new(x, y) - pen.shift, Vec2::new(a, b) - pen.shift, colour.unwrap_or(AMBER));
    match shape {
        0 => pen.drawing.line(from, to, colour),
        1 => pen.drawing.arrow(from, to, colour),
        _ => pen.drawing.circle(from, a, colour),
    }
    Ok(())
}

impl Machine {
    pub fn new(listing: &Listing, given: &ParameterValues, crowds: &[String]) -> Result<Self, InputError> {
        let sandbox = Sandbox::new(listing, |lua| {
            let values = lua.create_table_from(given.0.iter().map(|(name, value)| (&**name, *value)))?;
            let lookup = "local values = ... return function(name, default) return values[name] or default end";
            let random = lua.create_function(|lua, ()| Ok(lua.app_data_mut::<Random>().map(|mut it| it.share())))?;
            Ok((lua.load(lookup).call(values)?, random))
        })?;
        let Sandbox { lua, prelude, .. } = &sandbox;
        let data = lua.create_buffer_with_capacity(size_of::<f32>() * MOST_NUMBERS);
        let parts = || Ok((prelude.get("steer")?, lua.create_sequence_from(crowds.iter().map(String::as_str))?, data?));
        let (steer, crowds, data) = parts().map_err(|error: mlua::Error| InputError::new(&listing.label, error))?;
        Ok(Self { sandbox, steer, crowds, data, numbers: Vec::new() })
    }

    /// It stops at the first agent for whom the script fails.
    pub fn steer(&mut self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        let shift = Some(batch.origin()).filter(|it| it.abs().max_element() < FARTHEST_ORIGIN).unwrap_or_default();
        let (world, new_state) = (self.world(batch, batch.origin() - shift), RefCell::new(Vec::new()));
        let (mut neighbours, mut walls, mut objects) = (Vec::new(), Vec::new(), Vec::new());
        let pen = Pen { drawing: DebugDraw::new(actions.draw().view), shift: shift.as_vec2() };
        self.sandbox.lua.set_app_data(pen);
        let database = batch.scene.database.clone();
        self.sandbox.lua.set_app_data(Counter { database, shift: shift.as_vec2(), actions: Vec::new() });
        // In the order of the ids, so that the first to fail is the same in any batches.
        let mut agents = Vec::from_iter(batch.agents());
        agents.sort_unstable_by_key(|agent| agent.id());
        for agent in agents {
            batch.neighbours(agent, &mut neighbours);
            batch.walls(agent, &mut walls);
            batch.objects(agent, &mut objects);
            neighbours.truncate(MOST_NEIGHBOURS);
            walls.truncate(MOST_WALLS);
            self.describe(agent, &neighbours, &walls, shift.as_vec2());
            let (lua, notes) = (&self.sandbox.lua, actions.notes(agent));
            lua.set_app_data(batch.random(agent));
            let velocity = self.sandbox.run(|| {
                // The top level may have drawn some, and a failed call is run again.
                lua.app_data_mut::<Random>().into_iter().for_each(|mut random| *random = batch.random(agent));
                lua.app_data_mut::<Counter>().into_iter().for_each(|mut counter| counter.actions.clear());
                let news = dealings::news(lua, batch, agent, &objects)?;
                let (state, world) = (state::read(lua, notes)?, world.as_ref().map_err(Clone::clone)?);
                let arguments =
                    (&self.data, neighbours.len(), walls.len(), state, world, &self.crowds, agent.was_refused(), news);
                let (x, y, state): (f32, f32, Value) = self.steer.call(arguments)?;
                state::write(&state, &mut new_state.borrow_mut())?;
                Ok(Vec2::new(x, y))
            });
            match velocity {
                Ok(velocity) => {
                    notes.clone_from(&new_state.borrow());
                    actions.walk(agent, velocity);
                    if let Some(mut counter) = lua.app_data_mut::<Counter>() {
                        counter.actions.drain(..).for_each(|action| actions.ask(agent, action));
                    }
                }
                Err(error) => {
                    actions.fail(agent, format!("{error} (agent {})", agent.id()));
                    break;
                }
            }
        }
        // While anyone else holds the database, a change would copy it.
        self.sandbox.lua.remove_app_data::<Counter>();
        self.sandbox.lua.remove_app_data::<Pen>().inspect(|pen| actions.draw().extend(&pen.drawing));
    }

    fn world(&self, batch: &Batch<'_>, origin: glam::DVec2) -> mlua::Result<Table> {
        let lua = &self.sandbox.lua;
        // Lua has doubles. Times are made as they would be typed, so that `time >= 0.7` holds in the step of 0.7 s.
        let dt: f64 = batch.dt().to_string().parse().map_err(mlua::Error::external)?;
        let seconds = |steps: f64| (steps * dt * 1e9).round() / 1e9;
        let world = lua.create_table_from([("dt", dt), ("time", seconds(batch.scene.clock.step.into()))])?;
        let events = batch.events().map(|(name, since)| (name, seconds((f64::from(since) / dt).round())));
        let origin = [("x", origin.x), ("y", origin.y)];
        for (key, table) in [("events", lua.create_table_from(events)?), ("origin", lua.create_table_from(origin)?)] {
            table.set_readonly(true);
            world.set(key, table)?;
        }
        world.set_readonly(true);
        Ok(world)
    }

    fn describe(&mut self, agent: Agent<'_>, neighbours: &[Agent<'_>], walls: &[Segment], shift: Vec2) {
        let body = |it: Agent<'_>, Vec2 { x, y }| {
            [
                f32::from_bits(it.id()),
                f32::from_bits(it.crowd() as u32),
                x,
                y,
                it.velocity().x,
                it.velocity().y,
                it.radius(),
            ]
        };
        let (position, preferred) = (agent.position(), agent.preferred_velocity());
        let (goal, distance) =
            (agent.goal().unwrap_or(Vec2::NAN) + shift, agent.distance_to_goal().unwrap_or(f32::NAN));
        self.numbers.clear();
        self.numbers.extend(body(agent, position + shift));
        self.numbers.extend([agent.speed(), preferred.x, preferred.y, goal.x, goal.y, distance]);
        self.numbers.extend(neighbours.iter().flat_map(|&other| body(other, other.position() - position)));
        let points = walls.iter().flat_map(|wall| [wall.start + shift, wall.end + shift, -wall.offset_to(position)]);
        self.numbers.extend(points.flat_map(|point| point.to_array()));
        self.data.write_bytes(0, bytemuck::cast_slice(&self.numbers));
    }
}
