//! The scene's part of the window: the picture, the tool at work on it, and the twin beside it.

mod backdrop;
mod captions;
mod marks;
mod sketch;
mod steering;
mod view;

pub(super) use sketch::Sketch;
pub(super) use steering::FLYING_KEYS;
pub(super) use view::View;

use super::desk::Desk;
use super::painter::{Framing, Job, Picture, Slot};
use super::tools::Toolbox;
use crate::sim::{Moment, Probe};
use backdrop::Backdrop;
use egui::epaint::{Mesh, Vertex};
use egui::{Color32, Pos2, Rect, Role, Sense, Ui, WidgetInfo};
use glam::UVec2;

/// Of the figures beneath two pictures, in points.
const FIGURES_HEIGHT: f32 = 150.0;

#[derive(Default)]
pub(super) struct Viewport {
    backdrop: Backdrop,
    /// As last sent.
    probe: Probe,
}

impl Viewport {
    pub fn ui(&mut self, ui: &mut Ui, desk: &mut Desk, tools: &mut Toolbox) {
        let whole = ui.available_rect_before_wrap();
        steering::fly(ui, &mut desk.rig);
        desk.steer_pilot(ui);
        desk.track(ui.input(|input| input.stable_dt));
        let Some(twin) = desk.moment.twin.clone() else {
            return self.scene(ui, whole, Slot::Main, desk.moment.clone(), desk, tools);
        };
        // One that has ended keeps its last step.
        let behind = desk.moment.snapshot.time - desk.moment.time;
        let twin = Moment { time: twin.time - if twin.is_finished { 0.0 } else { behind }, ..Moment::clone(&twin) };
        let (pictures, figures) =
            whole.split_top_bottom_at_y(whole.bottom() - FIGURES_HEIGHT.min(0.5 * whole.height()));
        let (left, right) = pictures.split_left_right_at_fraction(0.5);
        captions::compare(ui, figures, desk, [&desk.moment.clone(), &twin]);
        self.scene(ui, left.with_max_x(left.right() - 1.0), Slot::Main, desk.moment.clone(), desk, tools);
        self.scene(ui, right.with_min_x(right.left() + 1.0), Slot::Twin, twin, desk, tools);
    }

    fn scene(&mut self, ui: &mut Ui, screen: Rect, slot: Slot, moment: Moment, desk: &mut Desk, tools: &mut Toolbox) {
        if screen.size().min_elem() < 2.0 {
            return;
        }
        let (is_main, response) =
            (slot == Slot::Main, ui.interact(screen, ui.scope_id().with(slot as u8), Sense::CLICK | Sense::DRAG));
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, if is_main { "The scene" } else { "The twin" }));
        desk.rig.aspect = screen.aspect_ratio();
        steering::steer(ui, &response, &View::new(desk, screen), &mut desk.rig, is_main && tools.has_the_button());
        let mut view = View::new(desk, screen);
        let size = pixels_of(ui, screen, desk);
        let Some(scenario) =
            (if is_main { Some(&desk.shown.scenario) } else { desk.shown.twin.as_ref().map(|it| &it.1) })
        else {
            return;
        };
        let lines = if is_main { marks::lines(desk, &view, size.y) } else { Vec::new() }.into();
        let colour = scenario.rendering.colour.under(&desk.aids.overlays);
        let framing =
            Framing { size, colour, camera: view.camera, frozen: desk.aids.frozen, reach: desk.tuner.reach(), lines };
        let heat = desk.gauging.heat.clone().filter(|_| is_main);
        let job = Job { scenario: scenario.clone(), cast: desk.shown.cast.clone(), moment, heat, framing };
        let (painter, picture) = (ui.painter_at(screen), desk.painter.draw(slot, job));
        if let Some(picture) = picture {
            // Someone who is followed must not slide about on the ground.
            view.camera = if desk.rig.is_on_someone() { picture.camera } else { view.camera };
            // A picture's alpha means nothing.
            painter.rect_filled(screen, 0.0, Color32::BLACK);
            painter.add(as_seen_now(picture, &view));
        }
        if is_main {
            self.ask_for_insight(desk, &view);
            let sketch = Sketch::new(painter, view);
            if tools.has_the_button() {
                self.backdrop.show(&sketch, desk);
            }
            marks::sketch(&sketch, desk, tools.has_the_button());
            marks::explain_missing_rings(&sketch, desk, size.y);
            tools.work(ui, &response, &sketch, desk);
            captions::legend(ui, screen, desk);
        }
    }

    fn ask_for_insight(&mut self, desk: &Desk, view: &View) {
        let overlays = desk.aids.overlays.clone();
        let view = (!overlays.is_empty() || desk.is_attached()).then(|| view.footprint());
        let (agent, scores_rivals) = (desk.selection.person(), desk.aids.scores_rivals);
        let probe = Probe { overlays, view, agent, scores_rivals, ..Probe::default() };
        if probe != self.probe {
            desk.simulation.probe(probe.clone());
            self.probe = probe;
        }
    }
}

/// With no GPU, a dense screen gets no more pixels than another.
pub(super) fn pixels_of(ui: &Ui, screen: Rect, desk: &Desk) -> UVec2 {
    let size = screen.size() * if desk.painter.is_software { 1.0 } else { ui.pixels_per_point() };
    UVec2::new(size.x.round() as u32, size.y.round() as u32).max(UVec2::ONE)
}

/// Lays a picture on the ground as its camera saw it. So a camera that has moved on since shows at once.
fn as_seen_now(picture: Picture, view: &View) -> Mesh {
    let is_current = picture.camera == view.camera && (picture.aspect - view.screen.aspect_ratio()).abs() < 0.01;
    grid_mesh(picture.texture, if is_current { 1 } else { 24 }, Color32::WHITE, |share| {
        let pos = view.screen.lerp_inside(share.to_vec2());
        let point = view.reach(pos, 0.0, 20.0 * view.camera.distance);
        let seen = picture.camera.project(point, picture.aspect).filter(|_| !is_current);
        Some((pos, seen.map_or(share, |seen| Pos2::new(0.5 + 0.5 * seen.x, 0.5 - 0.5 * seen.y))))
    })
}

/// `place` takes a point of the unit square to the screen and to the texture. Cells with a corner nowhere are left out.
fn grid_mesh(
    texture: egui::TextureId,
    cells: u32,
    color: Color32,
    place: impl Fn(Pos2) -> Option<(Pos2, Pos2)>,
) -> Mesh {
    let (mut mesh, side) = (Mesh::with_texture(texture), cells + 1);
    let share = |corner: u32| Pos2::new((corner % side) as f32, (corner / side) as f32) / cells as f32;
    let corners = Vec::from_iter((0..side * side).map(|corner| place(share(corner))));
    mesh.vertices.extend(corners.iter().map(|it| it.unwrap_or_default()).map(|(pos, uv)| Vertex { pos, uv, color }));
    for first in (0..cells * side).filter(|corner| corner % side != cells) {
        let cell = [first, first + 1, first + side, first + 1, first + side + 1, first + side];
        mesh.indices.extend(cell.iter().filter(|_| cell.iter().all(|&corner| corners[corner as usize].is_some())));
    }
    mesh
}
