//! Paints egui's triangles on the processor. A software GPU takes many times as long over the same picture.

use egui::epaint::{ImageData, ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, Color32, ColorImage, Rect, TextureId};
use glam::{Vec2, Vec4};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Raster {
    textures: HashMap<TextureId, Arc<ColorImage>>,
    /// Row by row.
    pub pixels: Vec<Color32>,
    width: usize,
}

impl Raster {
    pub fn update_texture(
        &mut self,
        id: TextureId,
        ImageDelta { image: ImageData::Color(image), pos, .. }: &ImageDelta,
    ) {
        match pos.zip(self.textures.get_mut(&id)) {
            Some(([x, y], whole)) => {
                let whole = Arc::make_mut(whole);
                let rows = whole.pixels.chunks_mut(whole.size[0]).skip(y);
                rows.zip(image.pixels.chunks(image.size[0].max(1)))
                    .for_each(|(row, new)| row[x..][..new.len()].copy_from_slice(new));
            }
            None => drop(self.textures.insert(id, image.clone())),
        }
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.textures.remove(&id);
    }

    pub fn paint(&mut self, [width, height]: [usize; 2], shapes: &[ClippedPrimitive], pixels_per_point: f32) {
        self.pixels.clear();
        self.pixels.resize(width * height, Color32::BLACK);
        self.paint_over([width, height], shapes, pixels_per_point);
    }

    /// On the pixels that it has, which are of that size.
    pub fn paint_over(&mut self, [width, height]: [usize; 2], shapes: &[ClippedPrimitive], pixels_per_point: f32) {
        self.width = width;
        let screen = Rect::from_x_y_ranges(0.0..=width as f32, 0.0..=height as f32);
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id).cloned() else { continue };
            let clip = (*clip_rect * pixels_per_point).intersect(screen);
            let clip = Rect::from_min_max(clip.min.round(), clip.max.round());
            for triangle in mesh.triangles() {
                let corners = triangle.map(|index| mesh.vertices[index as usize]);
                self.fill(corners.map(|it| Vertex { pos: it.pos * pixels_per_point, ..it }), &texture, clip);
            }
        }
    }

    fn fill(&mut self, mut corners: [Vertex; 3], texture: &ColorImage, clip: Rect) {
        corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let places @ [top, middle, bottom] = corners.map(|it| Vec2::new(it.pos.x, it.pos.y));
        let size = Vec2::new(texture.size[0] as f32, texture.size[1] as f32);
        let texels = corners.map(|it| Vec2::new(it.uv.x, it.uv.y) * size - 0.5);
        let tints = corners.map(|it| as_numbers(it.color) / 255.0);
        let is_plain = corners.iter().all(|it| (it.uv, it.color) == (corners[0].uv, corners[0].color));
        let (tint, texel) =
            (Slope::new(places, tints), Slope::new(places, texels.map(|it| it.extend(0.0).extend(0.0))));
        for row in centres_between(top.y.max(clip.top()), bottom.y.min(clip.bottom())) {
            let y = row as f32 + 0.5;
            // Two triangles find the same points on the edge that they share, so no pixel is painted twice.
            let crossing = |from: Vec2, to: Vec2| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            let (long, short) =
                (crossing(top, bottom), if y < middle.y { crossing(top, middle) } else { crossing(middle, bottom) });
            let columns = centres_between(long.min(short).max(clip.left()), long.max(short).min(clip.right()));
            let first = Vec2::new(columns.start as f32 + 0.5, y);
            let Some(span) = self.pixels[row * self.width..].get_mut(columns) else { continue };
            if is_plain {
                match as_colour(tints[0] * sample(texture, texels[0])) {
                    colour if colour.is_opaque() => span.fill(colour),
                    colour => span.iter_mut().for_each(|pixel| *pixel = pixel.blend(colour)),
                }
                continue;
            }
            let (first_tint, first_texel) = (tint.at(first), texel.at(first));
            for (pixel, steps) in span.iter_mut().zip(0_u16..) {
                let (tint, texel) =
                    (first_tint + tint.by_x * f32::from(steps), first_texel + texel.by_x * f32::from(steps));
                let colour = tint * sample(texture, Vec2::new(texel.x, texel.y));
                *pixel = as_colour(colour + as_numbers(*pixel) * (1.0 - colour.w / 255.0));
            }
        }
    }
}

/// A value that changes evenly across a triangle.
struct Slope {
    origin: Vec2,
    value: Vec4,
    by_x: Vec4,
    by_y: Vec4,
}

impl Slope {
    fn new([origin, b, c]: [Vec2; 3], [value, at_b, at_c]: [Vec4; 3]) -> Self {
        let (b, c, at_b, at_c) = (b - origin, c - origin, at_b - value, at_c - value);
        let area = b.perp_dot(c);
        Self { origin, value, by_x: (at_b * c.y - at_c * b.y) / area, by_y: (at_c * b.x - at_b * c.x) / area }
    }

    fn at(&self, place: Vec2) -> Vec4 {
        self.value + self.by_x * (place.x - self.origin.x) + self.by_y * (place.y - self.origin.y)
    }
}

/// The pixels whose centres are from `low` up to but not at `high`.
fn centres_between(low: f32, high: f32) -> Range<usize> {
    (low - 0.5).ceil() as usize..(high - 0.5).ceil() as usize
}

pub(crate) fn as_numbers(colour: Color32) -> Vec4 {
    colour.to_array().map(f32::from).into()
}

fn as_colour(numbers: Vec4) -> Color32 {
    let [red, green, blue, alpha] = (numbers + 0.5).to_array().map(|it| it as u8);
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

/// Bilinear. Whole coordinates are the centres of texels.
#[inline]
fn sample(texture: &ColorImage, at: Vec2) -> Vec4 {
    /// Letters and a picture at rest lie this near the centres, and need only one texel.
    const SLACK: f32 = 0.01;
    let ([width, height], at) = (texture.size, at.max(Vec2::ZERO) + SLACK);
    let texel = |x: u16, y: u16| {
        as_numbers(texture.pixels[usize::from(y).min(height - 1) * width + usize::from(x).min(width - 1)])
    };
    let (x, y) = (at.x as i16 as u16, at.y as i16 as u16);
    let share = at - Vec2::new(x.into(), y.into());
    if share.max_element() < 2.0 * SLACK {
        return texel(x, y);
    }
    let [above, below] = [y, y + 1].map(|y| texel(x, y).lerp(texel(x + 1, y), share.x));
    above.lerp(below, share.y)
}
