//! Draws the doors and exits that are shut, and the hazards that are there.

use super::Gpu;
use super::commands::Commands;
use super::scenery_mesh::{SceneryMesh, Vertex};
use crate::scenario::Scenario;
use crate::sim::doors::world_without;
use crate::sim::setup::Setup;
use crate::sim::world::World;
use crate::sim::{Hazard, Snapshot};
use geo::{BooleanOps, MultiPolygon};
use std::sync::Arc;

const RED: u32 = 0xc4473a;
/// A shut exit is a low slab, as people may still stand on it, in metres.
const SLAB: f32 = 0.04;
/// A hazard is drawn anew when it has grown by this much, in metres.
const GROWTH: f32 = 0.05;

pub(super) struct Barriers {
    /// The exits, and then the doors, each with its height.
    shapes: Vec<(MultiPolygon, f32)>,
    setup: Arc<Setup>,
    are_shut: Vec<bool>,
    hazards: Vec<Hazard>,
    /// The floor less its shut doors, once a hazard has needed it.
    world: Option<Arc<World>>,
    /// With their count.
    vertices: Option<(wgpu::Buffer, u32)>,
}

impl Barriers {
    pub fn new(Scenario { setup, scenery, .. }: &Scenario) -> Self {
        let exits = setup.exits.iter().map(|exit| (exit.shape.intersection(&setup.world.floor), SLAB));
        let doors = setup.doors.iter().map(|door| (door.patch.shape.clone(), scenery.block_height().max(SLAB)));
        let (are_shut, hazards, world, vertices) = Default::default();
        Self { shapes: exits.chain(doors).collect(), setup: setup.clone(), are_shut, hazards, world, vertices }
    }

    /// Returns whether anything has changed.
    pub fn prepare(&mut self, gpu: &Gpu, snapshot: &Snapshot) -> bool {
        let are_shut = snapshot.shut_exits.iter().chain(&snapshot.shut_doors).copied();
        let looks = |it: &Hazard| (it.kind, it.at, (it.inner / GROWTH).round(), (it.outer - it.inner).round());
        if are_shut.clone().ne(self.are_shut.iter().copied()) {
            (self.are_shut, self.world) = (are_shut.collect(), None);
        } else if snapshot.hazards.iter().map(looks).eq(self.hazards.iter().map(looks)) {
            return false;
        }
        self.hazards.clone_from(&snapshot.hazards);
        let mut mesh = SceneryMesh::default();
        for ((shape, height), _) in self.shapes.iter().zip(&self.are_shut).filter(|(_, is_shut)| **is_shut) {
            mesh.prism(shape, [0.0, *height], RED, RED);
        }
        for hazard in &self.hazards {
            let shut = self.setup.doors.iter().zip(&snapshot.shut_doors).filter_map(|(door, is)| is.then_some(door));
            mesh.hazard(hazard, self.world.get_or_insert_with(|| world_without(&self.setup.world, shut)));
        }
        let upload = |all: Vec<Vertex>| (gpu.buffer("barriers", wgpu::BufferUsages::VERTEX, &all), all.len() as u32);
        self.vertices = Some(mesh.vertices).filter(|all| !all.is_empty()).map(upload);
        true
    }

    /// With the scenery's program.
    pub fn draw(&self, commands: &mut Commands<'_>, node: u32) {
        if let Some((buffer, count)) = &self.vertices {
            commands.pass.set_vertex_buffer(0, buffer.slice(..));
            commands.draw(0..*count, node);
        }
    }
}
