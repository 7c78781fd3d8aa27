//! What the window marks in the scene: the selection, the rings of levels, and things that the picture does not show.

use super::view::BODY_HEIGHT;
use super::{Sketch, View};
use crate::editor::{Geometry, ThingKind};
use crate::render::Camera;
use crate::render::colouring::colour_of;
use crate::sim::{DebugDraw, Line};
use crate::ui::desk::{Desk, LevelKind, Mode};
use crate::ui::theme::{SELECTED, colour_of_thing};
use egui::{Color32, Shape, Stroke};
use geo::Centroid;
use glam::{DVec2, Vec2, Vec3};
use std::f64::consts::TAU;

const GOLD: u32 = 0xffc428;
/// Marks are drawn up to so many times as far away as the camera's target.
const FARTHEST: f32 = 10.0;
/// Beyond so many of the selected, each gets a stroke for a ring.
const MOST_RINGS: usize = 2000;
/// In a plan with more things, only the selected are outlined.
const MOST_OUTLINES: usize = 1500;

/// Those that go into the picture, so that they keep to the people in it. That is `height` pixels high.
pub(super) fn lines(desk: &Desk, view: &View, height: u32) -> Vec<Line> {
    let mut draw = DebugDraw::new(Some(view.footprint().grown(FARTHEST * view.camera.distance)));
    let people = &desk.selection.people;
    draw.bold(|draw| {
        for feet in people.iter().filter_map(|&id| Some(desk.feet_of(id)?.truncate())) {
            match people.len() > MOST_RINGS {
                true => draw.line(feet - Vec2::X * 0.4, feet + Vec2::X * 0.4, GOLD),
                false => draw.circle(feet, 0.38, GOLD),
            }
        }
        desk.pilot.destination.into_iter().for_each(|point| draw.circle(point, 0.35, GOLD));
        for Ring { centre, radius, colour } in rings(desk, height) {
            let [red, green, blue] = colour_of(colour);
            draw.circle(centre, radius, u32::from_be_bytes([0, red, green, blue]));
        }
    });
    desk.shown.scenario.gauges.iter().for_each(|gauge| gauge.draw(&mut draw));
    let dossier = desk.moment.insight.dossier.as_ref().filter(|dossier| desk.selection.person() == Some(dossier.id));
    if let Some((dossier, feet)) = dossier.and_then(|it| Some((it, desk.feet_of(it.id)?.truncate()))) {
        draw.bold(|draw| draw.path([feet].into_iter().chain(dossier.path.iter().skip(1).copied()), 0xe07b10));
        let neighbours = dossier.neighbours.iter().filter_map(|&(id, _)| desk.feet_of(id));
        neighbours.for_each(|other| draw.line(feet, other.truncate(), 0x2f7fd1));
    }
    let mut lines = draw.lines;
    lines.extend(desk.aids.frozen.into_iter().flat_map(|camera| frustum(&View { camera, ..view.clone() })));
    lines
}

/// Where a level ends, on the ground.
struct Ring {
    centre: Vec2,
    radius: f32,
    /// The number of the level's colour.
    colour: usize,
}

/// A level that does not reach down to the people has none.
fn rings(desk: &Desk, height: u32) -> Vec<Ring> {
    let (camera, revision) = (desk.aids.frozen.unwrap_or(desk.rig.camera), &desk.shown);
    let Some(avatar) = revision.cast.avatars.get(desk.avatar) else { return Vec::new() };
    let reaches: Vec<_> = match desk.aids.rings {
        Some(LevelKind::Representation) => avatar.levels.iter().map(|level| level.reach).collect(),
        Some(LevelKind::Animation) => avatar.animation.iter().map(|level| level.reach).collect(),
        Some(LevelKind::Simulation) => {
            let levels = desk.setup().crowds.get(desk.crowd).into_iter().flat_map(|crowd| &crowd.levels);
            let (bounded, centre) = (levels.filter(|level| level.within.is_finite()), camera.target.truncate());
            return bounded.map(|it| Ring { centre, radius: it.within, colour: it.controller.into() }).collect();
        }
        None => return Vec::new(),
    };
    let (eye, detail) = (camera.eye(), revision.scenario.rendering.detail * desk.tuner.reach());
    let rings = reaches.into_iter().enumerate().map(|(colour, reach)| {
        let distance = reach.distance(avatar.character.height(), Camera::focal(height), detail);
        let radius = (distance.powi(2) - (eye.z - 0.5 * avatar.character.height()).powi(2)).sqrt();
        Ring { centre: eye.truncate(), radius, colour }
    });
    rings.filter(|ring| ring.radius.is_finite()).collect()
}

impl Ring {
    /// Whether some of the ground in view is within it, and some beyond.
    fn is_in(&self, view: &View) -> bool {
        let places = (0..25_u8).map(|it| view.screen.lerp_inside(egui::vec2((it % 5).into(), (it / 5).into()) / 4.0));
        let ground = places.map(|place| view.reach(place, 0.0, FARTHEST * view.camera.distance).truncate());
        let within = ground.filter(|point| point.distance(self.centre) < self.radius).count();
        within < 25 && (within > 0 || view.project(self.centre.extend(0.0)).is_some_and(|it| view.screen.contains(it)))
    }
}

/// From above, all that is in view is about as far from the eye, so often no threshold crosses it.
pub(super) fn explain_missing_rings(sketch: &Sketch, desk: &Desk, height: u32) {
    if desk.aids.rings.is_some() && !rings(desk, height).iter().any(|ring| ring.is_in(&sketch.view)) {
        sketch.tag_below(sketch.view.screen.center_top(), "No rings: all the ground in view is within one level");
    }
}

/// The edges of what a camera sees, down to the ground.
fn frustum(view: &View) -> impl Iterator<Item = Line> + use<> {
    let (screen, eye) = (view.screen, view.camera.eye());
    let corners = [screen.left_top(), screen.right_top(), screen.right_bottom(), screen.left_bottom()];
    let corners = corners.map(|corner| view.reach(corner, 0.0, FARTHEST * view.camera.distance));
    let edges = (0..4).flat_map(move |it| [(eye, corners[it]), (corners[it], corners[(it + 1) % 4])]);
    edges.map(|(from, to)| Line { from, to, colour: 0x202020, width: 2.0 })
}

/// While a tool `is_editing`, the things that cannot be seen are outlined too.
pub(super) fn sketch(sketch: &Sketch, desk: &Desk, is_editing: bool) {
    let things = &desk.latest.things;
    let unseen = things.iter().filter(|it| !matches!(it.kind, ThingKind::Wall | ThingKind::Obstacle | ThingKind::Room));
    for thing in unseen.filter(|_| is_editing && things.len() <= MOST_OUTLINES) {
        let shape = thing.shape();
        sketch.shape(&shape, colour_of_thing(thing.kind), 1.5);
        let is_named = matches!(
            thing.kind,
            ThingKind::Exit | ThingKind::Door | ThingKind::Source | ThingKind::Line | ThingKind::Area
        );
        let place = shape.centroid().and_then(|it| sketch.view.on_screen(DVec2::new(it.x(), it.y())));
        if let Some((place, name)) = place.zip(thing.name.as_ref()).filter(|_| is_named) {
            sketch.tag_above(place, name);
        }
    }
    // From above, a wall is hard to tell from its shadow.
    let are_walls_inked = is_editing && things.len() <= MOST_OUTLINES && desk.rig.mode == Mode::Top;
    for wall in things.iter().filter(|it| are_walls_inked && it.kind == ThingKind::Wall) {
        sketch.path(wall.geometry.handles().iter().copied(), Stroke::new(2.0, Color32::from_black_alpha(150)));
    }
    for thing in desk.selected_things() {
        match &thing.geometry {
            lone @ (Geometry::Rectangle(_) | Geometry::Line(_)) if desk.selection.things.len() == 1 => {
                sketch.measured(lone, thing.width, SELECTED);
                lone.handles().iter().for_each(|&handle| sketch.handle(handle, SELECTED));
            }
            _ => sketch.shape(&thing.shape(), SELECTED, 2.5),
        }
    }
    stalls(sketch, desk);
    if desk.rig.mode == Mode::Top {
        scale_bar(sketch);
    }
    let pilot = desk.pilot.agent.filter(|&id| desk.rig.mode != Mode::Eyes(id)).and_then(|id| desk.feet_of(id));
    if let Some(tip) = pilot.and_then(|feet| sketch.view.project(feet + Vec3::Z * (BODY_HEIGHT + 0.15))) {
        let corners = vec![tip, tip + egui::vec2(-7.0, -13.0), tip + egui::vec2(7.0, -13.0)];
        sketch.painter.add(Shape::convex_polygon(corners, SELECTED, Stroke::new(1.0, Color32::BLACK)));
    }
}

/// A ring round each place where people have stalled, with their number.
fn stalls(sketch: &Sketch, desk: &Desk) {
    const MOST_PLACES: usize = 30;
    const WARNING: Color32 = Color32::from_rgb(0xe0, 0x3a, 0x2e);
    let snapshot = &desk.moment.snapshot;
    for stall in snapshot.stalls().iter().take(MOST_PLACES) {
        let (centre, radius) = (snapshot.origin + stall.at.as_dvec2(), f64::from(stall.radius) + 0.6);
        let ring = (0..=48).map(|turn| centre + DVec2::from_angle(f64::from(turn) / 48.0 * TAU) * radius);
        sketch.path(ring, Stroke::new(2.5, WARNING));
        // A region's count stands above its middle, which is often the same place.
        if let Some(place) = sketch.view.on_screen(centre) {
            let cause = if stall.lacks_route { "with no route" } else { "stalled" };
            sketch.tag_below(place, &format!("{} {cause}", stall.people));
        }
    }
}

/// A round length, in the lower right corner.
fn scale_bar(sketch: &Sketch) {
    const LONGEST: f64 = 140.0; // points
    let (view, end) = (&sketch.view, sketch.view.screen.right_bottom() - egui::vec2(16.0, 12.0));
    let Some(scale) = view.ground_at(view.screen.center()).map(|middle| view.scale_at(middle)) else { return };
    let decade = 10_f64.powf((LONGEST * scale).log10().floor());
    let metres = [5.0, 2.0].map(|it| it * decade).into_iter().find(|it| *it <= LONGEST * scale).unwrap_or(decade);
    let start = end - egui::vec2((metres / scale) as f32, 0.0);
    sketch.painter.line_segment([start, end], Stroke::new(3.0, Color32::from_black_alpha(170)));
    sketch.tag(start.lerp(end, 0.5) - egui::vec2(0.0, 15.0), &format!("{} m", crate::ui::form::tidy(metres)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_is_in_view_only_if_it_crosses_the_ground_that_is_seen() {
        // From 40 m up, the corners of the picture are 24 m from its middle.
        let camera = Camera::from_numbers([0.0, 0.0, 0.0, 40_f32.ln(), 0.0, 0.0]).overhead();
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(800.0, 600.0));
        let view = View { camera, screen, origin: DVec2::ZERO, level: None };
        let rings = [(2.0, 0.5), (0.0, 20.0), (0.0, 30.0), (100.0, 20.0)];
        let seen = rings.map(|(east, radius)| Ring { centre: Vec2::X * east, radius, colour: 0 }.is_in(&view));
        assert_eq!(seen, [true, true, false, false]);
    }
}
