//! Draws a world and its crowd with wgpu. Nothing here knows of windows or panels.

mod barriers;
mod camera;
mod canvas;
pub(crate) mod colouring;
mod commands;
mod crowd;
mod gpu;
mod level;
mod lighting;
mod objects;
mod overlays;
mod picture;
mod pipeline;
mod pyramid;
mod renderer;
pub(crate) mod scene_tree;
mod scenery;
mod scenery_mesh;
mod shaders;
mod stereo;
mod stopwatch;
mod sun;
mod textures;

pub(crate) use camera::Camera;
pub(crate) use crowd::Census;
pub(crate) use gpu::Gpu;
pub(crate) use picture::{FORMAT, Picture, Timing};
pub(crate) use renderer::{Renderer, Shot};
pub(crate) use shaders::{SHADERS, ShaderPart, stray_shaders};
