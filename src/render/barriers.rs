//! Draws the doors and exits that are shut, and the hazards that are there.

use super::Gpu;
use super::commands::Commands;
use super::scenery_mesh::{SceneryMesh, Vertex};
use crate::scenario::Scenario;
use crate::sim::Snapshot;
use crate::sim::setup::Setup;
use geo::{BooleanOps, MultiPolygon};
use std::sync::Arc;

const RED: u32 = 0xc4473a;
/// A shut exit is a low slab, as people may still stand on it, in metres.
const SLAB: f32 = 0.04;

pub(super) struct Barriers {
    /// The exits, and then the doors, each with its height.
    shapes: Vec<(MultiPolygon, f32)>,
    setup: Arc<Setup>,
    /// Those, and then whether each hazard is there.
    are_shut: Vec<bool>,
    /// With their count.
    vertices: Option<(wgpu::Buffer, u32)>,
}

impl Barriers {
    pub fn new(Scenario { setup, scenery, .. }: &Scenario) -> Self {
        let exits = setup.exits.iter().map(|exit| (exit.shape.intersection(&setup.world.floor), SLAB));
        let doors = setup.doorways().iter().map(|door| (door.patch.shape.clone(), scenery.block_height().max(SLAB)));
        Self { shapes: exits.chain(doors).collect(), setup: setup.clone(), are_shut: Vec::new(), vertices: None }
    }

    /// Returns whether any has opened or shut.
    pub fn prepare(&mut self, gpu: &Gpu, snapshot: &Snapshot) -> bool {
        let are_shut = snapshot.shut_exits.iter().chain(&snapshot.shut_doors).chain(&snapshot.hazards).copied();
        if are_shut.clone().eq(self.are_shut.iter().copied()) {
            return false;
        }
        self.are_shut = are_shut.collect();
        let mut mesh = SceneryMesh::default();
        for ((shape, height), _) in self.shapes.iter().zip(&self.are_shut).filter(|(_, is_shut)| **is_shut) {
            mesh.prism(shape, [0.0, *height], RED, RED);
        }
        let hazards = self.setup.hazards.iter().zip(&self.setup.doors[self.setup.doorways().len()..]);
        for ((hazard, shunned), _) in hazards.zip(&snapshot.hazards).filter(|(_, is_there)| **is_there) {
            mesh.fire(hazard, &shunned.patch.shape.intersection(&self.setup.world.floor));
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
