//! The brushes that paint people and rub them out.

use super::{About, Hand, Tool, option};
use crate::editor::{Edit, Geometry, Someone};
use crate::sim::geometry::Bounds;
use crate::sim::random::scramble;
use crate::sim::{AgentId, Segment};
use crate::ui::desk::Desk;
use crate::ui::form::{count, pick, plain};
use crate::ui::theme::{ACCENT, SELECTED};
use egui::{Color32, DragValue, Key, Ui};
use glam::{DVec2, I64Vec2, Vec2};
use std::collections::{BTreeSet, HashSet};

/// The room that a body takes, in metres across.
const BODY: f64 = 0.44;
const MOST_IN_A_STROKE: u32 = 100_000;
const NEW_CROWD: &str = "A new crowd";

struct Brush {
    /// In metres.
    radius: f64,
    last: Option<DVec2>,
}

impl Brush {
    fn options(&mut self, ui: &mut Ui) {
        let radius = DragValue::new(&mut self.radius).range(0.3..=50.0).speed(0.05).max_decimals(1).suffix(" m");
        option(ui, "Radius", "Of the brush, in metres", radius);
    }

    fn covers(&self, stroke: Segment, point: Vec2) -> bool {
        f64::from(stroke.distance_to(point)) <= self.radius
    }

    /// Shows it, and returns the way that it has been drawn along since the last frame.
    fn dab(&mut self, hand: &Hand<'_>, desk: &Desk, colour: Color32) -> Option<Segment> {
        let at = hand.at.map(|at| at.exact);
        at.into_iter().for_each(|at| hand.sketch.shape(&Geometry::Point(at).shape(2.0 * self.radius), colour, 2.0));
        let last = std::mem::replace(&mut self.last, hand.from.and(at));
        Some(Segment::new(desk.local(last.unwrap_or(hand.from?.exact)), desk.local(hand.from.and(at)?)))
    }
}

/// The cells of a lattice that may lie within `reach` of a stroke, and in the `world`. A stroke that slips towards the
/// horizon is kilometres long.
fn cells_near(
    stroke: Segment,
    reach: f32,
    world: Bounds,
    origin: DVec2,
    pitch: DVec2,
) -> impl Iterator<Item = I64Vec2> {
    let (near, world) = (stroke.bounds().grown(reach), world.grown(reach));
    let corners = [near.min.max(world.min), near.max.min(world.max)];
    let [first, last] = corners.map(|corner| ((origin + corner.as_dvec2()) / pitch).round().as_i64vec2());
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y)))
}

pub(super) struct Paint {
    brush: Brush,
    /// People on each square metre.
    density: f64,
    limit: u32,
    /// The name of the crowd that they join, which need not be there yet.
    crowd: String,
    /// The places of the lattice that have been tried, until the simulation shows those who were put there.
    tried: HashSet<I64Vec2>,
    painted: u32,
}

impl Default for Paint {
    fn default() -> Self {
        let brush = Brush { radius: 2.0, last: None };
        Self {
            brush,
            density: 1.0,
            limit: MOST_IN_A_STROKE,
            crowd: "painted".into(),
            tried: HashSet::new(),
            painted: 0,
        }
    }
}

impl Tool for Paint {
    fn about(&self) -> About {
        About { icon: "🖊", name: "Paint", key: Key::P, hint: "Drag over the floor to add people", snaps: false }
    }

    fn options(&mut self, ui: &mut Ui, desk: &Desk) {
        self.brush.options(ui);
        super::populate::density_option(ui, &mut self.density);
        let limit = DragValue::new(&mut self.limit).range(1..=MOST_IN_A_STROKE);
        let limit = limit
            .custom_formatter(|it, _| if it == f64::from(MOST_IN_A_STROKE) { "any".into() } else { it.to_string() });
        option(ui, "At most", "The people that one stroke adds", limit);
        let crowds = Vec::from_iter(
            desk.latest.scenario.setup.crowds.iter().filter(|it| it.source.is_none()).map(|it| it.name.as_str()),
        );
        let options = || plain(crowds.iter().take(100).chain([&NEW_CROWD]));
        let (list, picked) = ui.allocate_ui(egui::vec2(110.0, 22.0), |ui| pick(ui, &self.crowd, options)).inner;
        list.on_hover_text("The crowd that they join");
        let mut unused =
            (2_u32..).map(|number| format!("painted-{number}")).filter(|name| !crowds.contains(&name.as_str()));
        if let Some(name) = picked.and_then(|name| if name == NEW_CROWD { unused.next() } else { Some(name) }) {
            self.crowd = name;
        }
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let Some(stroke) = self.brush.dab(hand, desk, ACCENT) else {
            self.painted = 0;
            self.tried.retain(|_| desk.is_busy || desk.is_behind());
            return;
        };
        let points = self.free_places(stroke, desk);
        self.painted += points.len() as u32;
        if let Some(at) = hand.at {
            hand.sketch.tag_above(at.pointer, &format!("+{}", count(self.painted.into())));
        }
        if !points.is_empty() {
            desk.adjust("Paint people", [Edit::Paint(self.crowd.clone(), points)]);
        }
    }
}

impl Paint {
    /// They lie on a shaken hexagonal lattice that is fixed to the ground, so a second stroke adds nobody.
    fn free_places(&mut self, stroke: Segment, desk: &Desk) -> Vec<DVec2> {
        let spacing = (2.0 / (3_f64.sqrt() * self.density)).sqrt();
        let (pitch, reach) = (DVec2::new(1.0, 0.5 * 3_f64.sqrt()) * spacing, self.brush.radius + spacing);
        let place = |cell: I64Vec2| {
            let bits = scramble(scramble(cell.x as u64) ^ cell.y as u64);
            let shake = DVec2::from_angle(f64::from(bits as u16)) * f64::from((bits >> 16) as u16) / 65536.0;
            (cell.as_dvec2() + DVec2::X * 0.5 * (cell.y & 1) as f64) * pitch + shake * 0.5 * (spacing - BODY).max(0.0)
        };
        let (setup, is_near) = (desk.setup(), |point: &Vec2| f64::from(stroke.distance_to(*point)) < reach);
        let everyone = setup
            .people()
            .map(|(_, it)| it.position)
            .chain(desk.moment.snapshot.positions.iter().map(|it| it.truncate()));
        let others = rstar::RTree::bulk_load(everyone.filter(is_near).map(|it| it.to_array()).collect());
        let elbow_room = BODY.max(0.5 * spacing) as f32;
        let is_free = |point: Vec2| {
            setup.first_world.room_near(point, BODY as f32, 0.0) == Some(point)
                && others.locate_within_distance(point.to_array(), elbow_room.powi(2)).next().is_none()
        };
        let covered = cells_near(stroke, reach as f32, setup.world.bounds, desk.origin(), pitch)
            .map(|cell| (cell, place(cell)))
            .filter(|&(_, it)| self.brush.covers(stroke, desk.local(it)));
        let free = covered.filter(|&(cell, it)| self.tried.insert(cell) && is_free(desk.local(it)));
        free.map(|(_, it)| it).take(self.limit.saturating_sub(self.painted) as usize).collect()
    }
}

pub(super) struct Erase {
    brush: Brush,
    /// In this stroke.
    gone: HashSet<Someone>,
}

impl Default for Erase {
    fn default() -> Self {
        Self { brush: Brush { radius: 1.5, last: None }, gone: HashSet::new() }
    }
}

impl Tool for Erase {
    fn about(&self) -> About {
        About { icon: "🗑", name: "Erase", key: Key::E, hint: "Drag over people to take them away", snaps: false }
    }

    fn options(&mut self, ui: &mut Ui, _: &Desk) {
        self.brush.options(ui);
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let Some(stroke) = self.brush.dab(hand, desk, SELECTED) else { return self.gone.clear() };
        let everyone = desk.moment.snapshot.ids.iter().zip(&desk.moment.snapshot.positions);
        let touched = everyone.filter(|(_, feet)| self.brush.covers(stroke, feet.truncate()));
        let mut people = desk.send_away(&touched.map(|(id, _)| *id).collect::<BTreeSet<AgentId>>());
        people.retain(|someone| self.gone.insert(someone.clone()));
        if !people.is_empty() {
            desk.adjust("Erase people", [Edit::Erase(people)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_to_the_horizon_tries_only_the_cells_of_the_world() {
        let (stroke, world) = (Segment::new(Vec2::ZERO, Vec2::splat(2e4)), Bounds::of([Vec2::ZERO, Vec2::splat(10.0)]));
        assert_eq!(cells_near(stroke, 2.0, world, DVec2::ZERO, DVec2::ONE).take(1000).count(), 15 * 15);
    }
}
