//! The avatars' levels on the GPU: for each its geometry, its images and its program.

use super::instance::Instance;
use crate::anim::{Character, Material, Vertex};
use crate::avatar::{Avatar, Images, Level};
use crate::render::Gpu;
use crate::render::commands::Commands;
use crate::render::gpu::{READ, UNIFORM};
use crate::render::pipeline::{Pass, Program};
use crate::render::shaders::{ProgramId, ShaderManager};
use crate::render::textures::Textures;
use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use wgpu::BufferUsages;

pub(super) const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[
    Some(Instance::LAYOUT),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint32, 5 => Uint32x4, 6 => Uint32x4
        ],
    }),
];

/// As `Material` in person.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuMaterial {
    palette: [Vec4; Material::MOST_COLOURS],
    colours: u32,
    texture: i32,
    cutoff: f32,
    padding: u32,
}

impl From<&Material> for GpuMaterial {
    fn from(Material { palette, texture, cutoff, .. }: &Material) -> Self {
        Self {
            palette: std::array::from_fn(|number| palette[number % palette.len()].extend(1.0)),
            colours: palette.len() as u32,
            texture: texture.map_or(-1, |layer| layer as i32),
            cutoff: *cutoff,
            padding: 0,
        }
    }
}

/// What the levels that are made from one character share.
struct GpuCharacter {
    facts: wgpu::Buffer,
    baked: wgpu::Buffer,
    materials: wgpu::Buffer,
    textures: Textures,
}

impl GpuCharacter {
    fn new(gpu: &Gpu, character: &Character) -> Self {
        let Character { mesh, animations, .. } = character;
        let facts = [animations.joints as u32, character.height().to_bits(), 0, 0];
        let rows = Vec::from_iter(animations.matrices.iter().map(|matrix| [0, 1, 2].map(|row| matrix.row(row))));
        let materials = Vec::from_iter(mesh.materials.iter().map(GpuMaterial::from));
        Self {
            facts: gpu.buffer("avatar", BufferUsages::UNIFORM, &facts),
            baked: gpu.buffer("baked clips", BufferUsages::STORAGE, &rows),
            materials: gpu.buffer("materials", BufferUsages::STORAGE, &materials),
            textures: Textures::sharp(gpu, &mesh.textures),
        }
    }
}

pub(super) struct GpuLook {
    program: ProgramId,
    pub group: wgpu::BindGroup,
    pub vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl GpuLook {
    pub fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        gpu.layout(
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            &[&[UNIFORM, READ, READ, READ][..], &Textures::BINDINGS].concat(),
        )
    }

    /// One for each of its levels.
    pub fn of_avatar(
        gpu: &Gpu,
        shaders: &mut ShaderManager,
        layout: &wgpu::BindGroupLayout,
        avatar: &Avatar,
    ) -> anyhow::Result<Vec<Self>> {
        let shared = GpuCharacter::new(gpu, &avatar.character);
        let look = |level: &Level| {
            let (look, own) = (&level.look, level.model.as_ref().map(|model| GpuCharacter::new(gpu, model)));
            let GpuCharacter { facts, baked, materials, textures } = own.as_ref().unwrap_or(&shared);
            let (data, images) =
                (gpu.buffer("data", BufferUsages::STORAGE, &look.data), own_images(gpu, avatar, level)?);
            let [facts, baked, materials, data] = [facts, baked, materials, &data].map(wgpu::Buffer::as_entire_binding);
            let [layers, sampler] = images.as_ref().unwrap_or(textures).resources();
            Ok(Self {
                program: shaders.add(gpu, program(level, level.model.as_ref().unwrap_or(&avatar.character), layout)),
                group: gpu.bind(layout, [facts, baked, materials, data, layers, sampler]),
                vertices: gpu.buffer("character vertices", BufferUsages::VERTEX, &look.vertices),
                indices: gpu.buffer("character indices", BufferUsages::INDEX, &look.indices),
            })
        };
        avatar.levels.iter().map(look).collect()
    }

    pub fn draw(&self, commands: &mut Commands<'_>, draws: &wgpu::Buffer, list: usize) {
        commands.use_program(self.program);
        commands.pass.set_bind_group(1, &self.group, &[]);
        commands.pass.set_vertex_buffer(1, self.vertices.slice(..));
        commands.pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        commands.draw_indirect(draws, list);
    }
}

fn own_images(gpu: &Gpu, avatar: &Avatar, level: &Level) -> anyhow::Result<Option<Textures>> {
    let Images::Own { size: [width, height], layers, levels, ref texels } = level.look.images else { return Ok(None) };
    anyhow::ensure!(
        width.max(height) <= gpu.largest_picture() && layers <= gpu.device.limits().max_texture_array_layers,
        "the {} of {} has {layers} images of {width} by {height}, which is too much for this GPU",
        level.name,
        avatar.name
    );
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: layers };
    let texels = lz4_flex::decompress_size_prepended(texels)?;
    let textures = Textures::of_texels(gpu, size, levels, wgpu::TextureFormat::Rgba8Unorm, &texels);
    // Waiting frees the staging memory for the next upload.
    gpu.queue.submit([]);
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(Some(textures))
}

fn program(level: &Level, Character { mesh, .. }: &Character, layout: &wgpu::BindGroupLayout) -> Program {
    let is_own_mesh = matches!(level.look.images, Images::OfTheCharacter);
    let any = |is: fn(&Material) -> bool| is_own_mesh && mesh.materials.iter().any(is);
    Program {
        shader: level.look.shader.clone(),
        swapped_for: level.shader.clone(),
        preludes: &["light", "instance", "person"],
        passes: if level.look.casts_shadow { &[Pass::Shadows, Pass::Picture] } else { &[Pass::Picture] },
        buffers: BUFFERS,
        layout: Some(layout.clone()),
        constants: vec![
            ("is_textured", any(|it| it.texture.is_some()).into()),
            ("has_holes", any(|it| it.texture.is_some() && it.cutoff > 0.0).into()),
        ],
        is_two_sided: any(|it| it.is_double_sided),
        blend: None,
    }
}
