//! One person in 32 bytes, which is all that the GPU is told of them in a frame.

use crate::anim::Figure;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};
use std::hint::select_unpredictable;

/// instance.wgsl unpacks it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    position: Vec3,
    facing: [i16; 2],
    /// From the high bits down: the keyframe that shows most (12 bits and 8 of fraction) and the avatar's first level;
    /// the other keyframe and its blend; the scale (4 bits and 12 of fraction) and the dice; the seat and the tint.
    packed: [u32; 4],
}

/// Where a figure stands.
#[derive(Clone, Copy)]
pub(in crate::render) struct Stance {
    pub position: Vec3,
    pub facing: Vec2,
    /// 0 for someone who is not drawn.
    pub scale: f32,
}

impl Stance {
    /// The matrix may move, turn about z and scale evenly, or be zero.
    pub fn under(self, world_from_node: &Mat4) -> Self {
        let (turn, scale) = world_from_node.x_axis.truncate().truncate().normalize_and_length();
        let position = (*world_from_node * self.position.extend(1.0)).truncate();
        Self { position, facing: turn.rotate(self.facing), scale: self.scale * scale }
    }
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![7 => Float32x3, 8 => Snorm16x2, 9 => Uint32x4],
    };

    #[inline]
    pub fn new(Figure { pose, seat, dice, .. }: &Figure, stance: Stance, first_level: u32, tint: u8) -> Self {
        let [a, b] = pose.keyframes.map(|keyframe| fixed_point(keyframe, 8));
        let share = fixed_point(pose.blend, 12);
        let (first, second, blend) = select_unpredictable(share > 1 << 11, (b, a, (1 << 12) - share), (a, b, share));
        Self {
            position: stance.position,
            facing: stance.facing.to_array().map(|part| (fixed_point(part * 32_767.0 + 32_768.0, 0) ^ 0x8000) as i16),
            packed: [
                first << 12 | first_level,
                second << 12 | blend,
                fixed_point(stance.scale, 12).min(0xffff) << 16 | u32::from(*dice),
                seat << 8 | u32::from(tint),
            ],
        }
    }
}

/// Rounds a small number that is not negative to `bits` of fraction. Adding a large power of two leaves them in the
/// float's last bits, which costs far less than a cast that checks its range.
#[inline]
fn fixed_point(number: f32, bits: u32) -> u32 {
    (number + (1 << (23 - bits)) as f32).to_bits() & 0x7f_ffff
}
