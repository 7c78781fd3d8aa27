//! The picture of a plan, laid on the ground to draw over.

use super::{Sketch, grid_mesh};
use crate::input::read_bytes;
use crate::ui::desk::Desk;
use egui::{Color32, ColorImage, TextureHandle, TextureOptions};
use glam::DVec2;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A larger one is shrunk to this, in pixels.
const LARGEST_SIDE: u32 = 4096;
const MOST_BYTES: u64 = 256 << 20;

type Loaded = Arc<OnceLock<Result<TextureHandle, String>>>;

#[derive(Default)]
pub(super) struct Backdrop(PathBuf, Loaded);

impl Backdrop {
    pub fn show(&mut self, sketch: &Sketch, desk: &Desk) {
        let Some(plan) = &desk.latest.scenario.backdrop else { return };
        if self.0 != plan.file {
            *self = Self(plan.file.clone(), Loaded::default());
            let (file, loaded, context) = (self.0.clone(), self.1.clone(), sketch.painter.ctx().clone());
            std::thread::spawn(move || {
                loaded.get_or_init(|| load(&file, &context).map_err(|error| format!("{error:#}")));
                context.request_repaint();
            });
        }
        let corner = sketch.view.screen.center_top() + egui::vec2(0.0, 24.0);
        match self.1.get() {
            None => sketch.tag(corner, "Loading the plan…"),
            Some(Err(error)) => sketch.tag(corner, error),
            Some(Ok(texture)) => {
                let size = DVec2::new(1.0, 1.0 / f64::from(texture.aspect_ratio())) * plan.width;
                let place = |uv: egui::Pos2| {
                    Some((sketch.view.on_screen(plan.at + size * DVec2::new(uv.x.into(), (1.0 - uv.y).into()))?, uv))
                };
                sketch.painter.add(grid_mesh(
                    texture.id(),
                    32,
                    Color32::WHITE.gamma_multiply(plan.opacity as f32),
                    place,
                ));
            }
        }
    }
}

fn load(file: &Path, context: &egui::Context) -> anyhow::Result<TextureHandle> {
    let image = image::load_from_memory(&read_bytes(file, MOST_BYTES)?);
    let mut image = image
        .map_err(|error| crate::InputError::new(file.display(), format!("it is no PNG or JPEG picture: {error}")))?;
    let side = LARGEST_SIDE.min(context.input(|input| input.max_texture_side) as u32);
    if image.width().max(image.height()) > side {
        image = image.thumbnail(side, side);
    }
    let size = [image.width(), image.height()].map(|it| it as usize);
    Ok(context.load_texture(
        "plan",
        ColorImage::new(size, image.into_rgba8().pixels().map(|pixel| ink(pixel.0)).collect()),
        TextureOptions::LINEAR,
    ))
}

/// The picture lies over the scene, so its white is taken out, lest the paper hide the people.
fn ink([red, green, blue, alpha]: [u8; 4]) -> Color32 {
    let white = red.min(green).min(blue);
    Color32::from_rgba_premultiplied(red - white, green - white, blue - white, 255 - white).gamma_multiply_u8(alpha)
}
