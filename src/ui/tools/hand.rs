//! The mouse as a tool sees it: points on the ground, in the scenario's coordinates.

use crate::editor::{Geometry, Thing};
use crate::ui::viewport::Sketch;
use egui::{Color32, Key, PointerButton, Pos2, Response, Ui};
use glam::DVec2;
use std::sync::Arc;

/// In points: the least spacing of the grid, and how near the pointer must come to take hold of something.
const GRID_POINTS: f64 = 11.0;
const GRASP: f64 = 8.0;
const GRID_STEPS: [f64; 8] = [0.05, 0.1, 0.5, 1.0, 5.0, 10.0, 50.0, 100.0]; // m

/// A place of the pointer.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub pointer: Pos2,
    pub exact: DVec2,
    /// The same, unless it snaps.
    pub point: DVec2,
}

pub(super) struct Hand<'a> {
    pub sketch: &'a Sketch,
    /// While it is over the ground.
    pub at: Option<Spot>,
    /// Where the left button went down: until it has come up, and in that frame too.
    pub from: Option<Spot>,
    pub is_click: bool,
    /// Whether the pointer has left `from`, and whether the button has come up since.
    pub is_dragging: bool,
    pub has_dropped: bool,
    pub has_shift: bool,
    pub has_entered: bool,
    /// The spacing of the grid, while it snaps.
    pub grid: Option<f64>,
}

#[derive(Default)]
pub(super) struct Grip {
    from: Option<Spot>,
    is_cancelled: bool,
}

impl Grip {
    /// Returns whether the button was down.
    pub fn let_go(&mut self) -> bool {
        self.is_cancelled = self.from.take().is_some();
        self.is_cancelled
    }

    /// It snaps if there are `things` to snap to.
    pub fn hand<'a>(
        &mut self,
        ui: &Ui,
        scene: &Response,
        sketch: &'a Sketch,
        things: Option<Arc<[Thing]>>,
    ) -> Hand<'a> {
        let (modifiers, is_down, origin) =
            ui.input(|it| (it.modifiers, it.pointer.primary_down(), it.pointer.press_origin()));
        let grid_at = |point| GRID_STEPS.into_iter().find(|step| *step >= GRID_POINTS * sketch.view.scale_at(point));
        let spot = |pointer| {
            let exact = sketch.view.ground_at(pointer)?;
            let snap =
                |things: &Arc<[Thing]>| Some(snap(exact, grid_at(exact)?, GRASP * sketch.view.scale_at(exact), things));
            Some(Spot { pointer, exact, point: things.as_ref().and_then(snap).unwrap_or(exact) })
        };
        let at = scene.interact_pointer_pos().or(scene.hover_pos()).and_then(spot);
        // With Alt, the button is the camera's.
        self.is_cancelled = is_down && (self.is_cancelled || modifiers.alt);
        let is_click = scene.clicked_by(PointerButton::Primary) && !modifiers.alt;
        if self.is_cancelled {
            self.from = None;
        } else if is_down && scene.is_pointer_button_down_on() || is_click {
            self.from = self.from.or_else(|| origin.map_or(at, spot));
        }
        let from = if is_down { self.from } else { self.from.take() };
        let has_dropped = from.is_some() && scene.drag_stopped_by(PointerButton::Primary);
        Hand {
            sketch,
            at,
            from,
            is_click,
            is_dragging: has_dropped || from.is_some() && scene.dragged_by(PointerButton::Primary),
            has_dropped,
            has_shift: modifiers.shift,
            has_entered: crate::ui::bars::is_typed(ui, Key::Enter),
            grid: at.filter(|_| things.is_some()).and_then(|at| grid_at(at.exact)),
        }
    }
}

/// Each coordinate keeps to that of a corner within `grasp`, or else to the grid.
fn snap(point: DVec2, grid: f64, grasp: f64, things: &[Thing]) -> DVec2 {
    let along = |axis: usize| {
        let corners = things.iter().flat_map(|thing| thing.geometry.handles()).map(|corner| corner[axis]);
        let on_grid = (point[axis] / grid).round() * grid;
        let misses = |it: &f64| (it - point[axis]).abs();
        let nearest = corners.min_by(|a, b| misses(a).total_cmp(&misses(b)));
        nearest.filter(|it| misses(it) < grasp.min(0.5 * grid)).unwrap_or(on_grid)
    };
    DVec2::new(along(0), along(1))
}

impl Hand<'_> {
    /// How near a thing must be to count as under the pointer, in metres.
    pub fn grasp(&self, at: DVec2) -> f64 {
        GRASP * self.sketch.view.scale_at(at)
    }

    pub fn click(&self) -> Option<Spot> {
        self.at.filter(|_| self.is_click)
    }

    /// From where to where.
    pub fn drag(&self) -> Option<[Spot; 2]> {
        Some([self.from?, self.at?]).filter(|_| self.is_dragging)
    }

    /// Shows the rectangle that is being dragged, and returns it once it is dropped.
    pub fn rectangle(&self, colour: Color32) -> Option<[DVec2; 2]> {
        self.show_grid(colour);
        let corners = self.drag()?.map(|spot| spot.point);
        self.sketch.measured(&Geometry::Rectangle(corners), 0.0, colour);
        Some(corners).filter(|[a, b]| self.has_dropped && (a - b).abs().min_element() > 0.01)
    }

    /// Dots that fade away from the pointer, and the point that a click would give.
    pub fn show_grid(&self, colour: Color32) {
        const DOTS: i32 = 7;
        let Some((at, grid)) = self.at.zip(self.grid) else { return };
        for offset in (-DOTS..=DOTS).flat_map(|x| (-DOTS..=DOTS).map(move |y| glam::IVec2::new(x, y).as_dvec2())) {
            let (dot, fade) = (((at.exact / grid).round() + offset) * grid, 1.0 - offset.length() as f32 / DOTS as f32);
            if let Some(centre) = self.sketch.view.on_screen(dot).filter(|_| fade > 0.0) {
                self.sketch.painter.circle_filled(centre, 1.2, Color32::BLACK.gamma_multiply(0.6 * fade));
            }
        }
        self.sketch.handle(at.point, colour);
    }
}
