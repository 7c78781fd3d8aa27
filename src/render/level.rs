//! Draws a glTF level.

use super::Gpu;
use super::commands::Commands;
use super::pipeline::{Pass, Program};
use super::shaders::{ProgramId, ShaderManager};
use super::textures::Textures;
use crate::anim::Mesh;
use crate::scenario::scenery::Level;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use std::sync::Arc;
use wgpu::BufferUsages;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    colour: Vec3,
    uv: Vec2,
    texture: i32,
}

const VERTEX: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x2, 4 => Sint32],
};

pub(super) struct LevelPass {
    pub level: Arc<Level>,
    program: ProgramId,
    group: wgpu::BindGroup,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
}

impl LevelPass {
    /// Nothing is drawn above `cut`.
    pub fn new(gpu: &Gpu, shaders: &mut ShaderManager, level: &Arc<Level>, cut: f32) -> Self {
        let mesh = &level.mesh;
        let layout = gpu.layout(wgpu::ShaderStages::FRAGMENT, &Textures::BINDINGS);
        let program = Program {
            buffers: &[Some(VERTEX)],
            layout: Some(layout.clone()),
            constants: vec![("cut", cut.min(1e9).into()), ("is_textured", (!mesh.textures.is_empty()).into())],
            ..Program::named("level", &Pass::ALL)
        };
        let indices = indices_below(mesh, cut);
        Self {
            level: level.clone(),
            program: shaders.add(gpu, program),
            group: gpu.bind(&layout, Textures::with_mipmaps(gpu, &mesh.textures).resources()),
            vertices: gpu.buffer("level vertices", BufferUsages::VERTEX, &vertices(mesh)),
            indices: gpu.buffer("level indices", BufferUsages::INDEX, &indices),
            count: indices.len() as u32,
        }
    }

    pub fn draw(&self, commands: &mut Commands<'_>) {
        commands.use_program(self.program);
        commands.pass.set_bind_group(1, &self.group, &[]);
        commands.pass.set_vertex_buffer(0, self.vertices.slice(..));
        commands.pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        commands.draw_indexed(self.count);
    }
}

fn vertices(mesh: &Mesh) -> Vec<Vertex> {
    let vertex = |it: &crate::anim::Vertex| {
        let (material, [tint @ .., _]) = (&mesh.materials[it.material as usize], it.colour);
        let colour = material.palette[0] * Vec3::from(tint.map(f32::from)) / 255.0;
        let texture = material.texture.map_or(-1, |layer| layer as i32);
        Vertex { position: it.position, normal: it.normal, colour, uv: it.uv, texture }
    };
    mesh.vertices.iter().map(vertex).collect()
}

/// With a back for each triangle that has two sides, and for each that the cut lays open.
fn indices_below(mesh: &Mesh, cut: f32) -> Vec<u32> {
    let mut indices = Vec::new();
    for &[a, b, c] in mesh.indices.as_chunks::<3>().0 {
        let below = [a, b, c].iter().filter(|&&index| mesh.vertices[index as usize].position.z <= cut + 1e-3).count();
        if below > 0 {
            indices.extend([a, b, c]);
        }
        if below > 0 && (below < 3 || mesh.materials[mesh.vertices[a as usize].material as usize].is_double_sided) {
            indices.extend([a, c, b]);
        }
    }
    indices
}
