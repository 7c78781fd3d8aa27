//! Moves the camera with the mouse and the keys.

use super::View;
use crate::ui::desk::{Mode, Rig};
use egui::{Key, PointerButton, Response, Ui};
use glam::{Vec2, Vec3};

const RADIANS_PER_POINT: f32 = 0.006;
/// The distance changes by a factor of e for this much scrolling.
const POINTS_PER_E_FOLD: f32 = 300.0;
/// To the right, ahead and up, each with its opposite.
pub(in crate::ui) const FLYING_KEYS: [[Key; 2]; 3] = [[Key::D, Key::A], [Key::W, Key::S], [Key::E, Key::Q]];

/// Only what happens on `scene` counts. The left button is the camera's if no tool `has_the_button`.
pub(super) fn steer(ui: &Ui, scene: &Response, view: &View, rig: &mut Rig, has_the_button: bool) {
    let (drag, modifiers) = (Vec2::new(scene.drag_delta().x, scene.drag_delta().y), ui.input(|input| input.modifiers));
    let is_left = scene.dragged_by(PointerButton::Primary) && (!has_the_button || modifiers.alt);
    let turn = drag * Vec2::new(-RADIANS_PER_POINT, RADIANS_PER_POINT);
    let is_turning = is_left && !modifiers.shift || scene.dragged_by(PointerButton::Middle);
    match rig.mode {
        _ if drag == Vec2::ZERO || !(is_left || is_turning || scene.dragged_by(PointerButton::Secondary)) => {}
        Mode::Eyes(_) => {}
        Mode::Fly => rig.camera.look_around(0.5 * turn),
        Mode::Orbit | Mode::Directed | Mode::Follow(_) if is_turning => rig.camera.orbit(turn),
        Mode::Orbit | Mode::Directed | Mode::Follow(_) | Mode::Top => {
            if rig.is_on_someone() {
                rig.set_mode(Mode::Orbit);
            }
            rig.camera.pan(drag * Vec2::new(1.0, -1.0) / view.screen.height());
        }
    }
    let factor = ui.input(|input| (-input.smooth_scroll_delta.y / POINTS_PER_E_FOLD).exp() / input.zoom_delta());
    match (scene.hover_pos().filter(|_| factor != 1.0), rig.mode) {
        (None, _) | (_, Mode::Eyes(_)) => {}
        (Some(_), Mode::Fly) => rig.camera.fly(Vec3::Y * -factor.ln() * flying_speed(rig)),
        (Some(_), Mode::Follow(_)) => rig.camera.zoom(factor, Vec2::ZERO, rig.aspect),
        (Some(pointer), _) => rig.camera.zoom(factor, view.normalised(pointer), rig.aspect),
    }
}

/// In m/s. It grows with the height, so that the ground seems to pass at one pace.
fn flying_speed(rig: &Rig) -> f32 {
    4.0 + rig.camera.eye().z
}

pub(super) fn fly(ui: &Ui, rig: &mut Rig) {
    let (keys, seconds) = ui.input(|input| {
        let axes = FLYING_KEYS.map(|[more, less]| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
        let pace = if input.modifiers.command {
            0.0
        } else if input.modifiers.shift {
            4.0
        } else {
            1.0
        };
        (Vec3::from(axes) * pace, input.stable_dt.min(0.1))
    });
    if rig.mode == Mode::Fly && keys != Vec3::ZERO && !ui.egui_wants_keyboard_input() {
        rig.camera.fly(keys * seconds * flying_speed(rig));
        ui.request_repaint();
    }
}
