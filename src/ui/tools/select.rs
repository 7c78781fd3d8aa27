//! Selects people and things, and moves and reshapes things.

use super::hand::Spot;
use super::{About, Hand, Tool};
use crate::editor::{Edit, Geometry, Thing, ThingKind};
use crate::ui::desk::{Desk, Selection};
use crate::ui::theme::SELECTED;
use egui::{Rect, Stroke, StrokeKind};
use geo::{Contains, CoordsIter, Distance, Euclidean, Point};
use glam::DVec2;
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
enum Drag {
    Box,
    Move,
    Handle(usize),
}

#[derive(Default)]
pub(super) struct Select(Option<Drag>);

impl Tool for Select {
    fn about(&self) -> About {
        let hint =
            "Click or drag a box to select  ·  Shift adds  ·  drag what is selected to move it  ·  Delete removes it";
        About { icon: "⬉", name: "Select", key: egui::Key::V, hint, snaps: true }
    }

    fn suits_a_replay(&self) -> bool {
        true
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        if let Some(at) = hand.click() {
            let person = hand.sketch.view.person_at(at.pointer, &desk.moment);
            let thing = things_at(hand, at.exact, desk).next().filter(|_| person.is_none()).map(|it| it.key.clone());
            take(hand, desk, Selection { people: person.into_iter().collect(), things: thing.into_iter().collect() });
        }
        let Some([from, to]) = hand.drag() else { return self.0 = None };
        match *self.0.get_or_insert_with(|| begin(hand, from, desk)) {
            Drag::Box => select_in(Rect::from_two_pos(from.pointer, to.pointer), hand, desk),
            Drag::Move => {
                let offset = to.exact - from.exact;
                move_by(hand.grid.map_or(offset, |grid| (offset / grid).round() * grid), hand, desk);
            }
            Drag::Handle(handle) => {
                let Some(thing) = desk.selected_things().next().cloned() else { return };
                let geometry = thing.geometry.with_handle(handle, to.point);
                hand.sketch.measured(&geometry, thing.width, SELECTED);
                if hand.has_dropped {
                    desk.change(format!("Reshape {}", thing.title()), [thing.reshaped(&geometry)]);
                }
            }
        }
    }
}

fn things_at<'a>(hand: &Hand<'_>, at: DVec2, desk: &'a Desk) -> impl Iterator<Item = &'a Thing> + use<'a> {
    let grasp = 0.5 * hand.grasp(at);
    desk.latest.things.iter().filter(move |thing| Euclidean.distance(&Point::new(at.x, at.y), &thing.shape()) <= grasp)
}

/// What covers much ground is moved only once it is selected, so that a box can be started on it.
fn begin(hand: &Hand<'_>, from: Spot, desk: &mut Desk) -> Drag {
    let only = desk.selected_things().next().filter(|_| desk.selection.things.len() == 1);
    let is_grasped = |handle: &DVec2| handle.distance(from.exact) < hand.grasp(from.exact);
    if let Some(handle) = only.and_then(|thing| thing.geometry.handles().iter().position(is_grasped)) {
        return Drag::Handle(handle);
    }
    let is_small = |thing: &Thing| thing.kind < ThingKind::Source;
    let held = things_at(hand, from.exact, desk).find(|it| is_small(it) || desk.selection.things.contains(&it.key));
    match held.filter(|_| !hand.has_shift).map(|thing| thing.key.clone()) {
        Some(key) if desk.selection.things.contains(&key) => Drag::Move,
        Some(key) => {
            desk.selection = Selection { things: [key].into(), ..Selection::default() };
            Drag::Move
        }
        None => Drag::Box,
    }
}

fn take(hand: &Hand<'_>, desk: &mut Desk, mut chosen: Selection) {
    if hand.has_shift {
        chosen.people.append(&mut desk.selection.people);
        chosen.things.append(&mut desk.selection.things);
    }
    desk.selection = chosen;
}

/// Things count only in a box with nobody in it.
fn select_in(frame: Rect, hand: &Hand<'_>, desk: &mut Desk) {
    let (view, snapshot) = (&hand.sketch.view, &desk.moment.snapshot);
    hand.sketch.painter.rect(frame, 0.0, SELECTED.gamma_multiply(0.12), Stroke::new(1.5, SELECTED), StrokeKind::Middle);
    if hand.has_dropped {
        let is_inside = |point: Option<egui::Pos2>| point.is_some_and(|it| frame.contains(it));
        let everyone = snapshot.ids.iter().zip(&snapshot.positions);
        let people = BTreeSet::from_iter(
            everyone.filter(|(_, feet)| is_inside(view.project(feet.with_z(feet.z + 0.9)))).map(|(id, _)| *id),
        );
        let is_boxed =
            |thing: &&Thing| thing.shape().coords_iter().all(|it| is_inside(view.on_screen(DVec2::new(it.x, it.y))));
        let things =
            desk.latest.things.iter().filter(|_| people.is_empty()).filter(is_boxed).map(|it| it.key.clone()).collect();
        take(hand, desk, Selection { people, things });
    }
}

/// A room takes along whoever and whatever is in it.
fn move_by(offset: DVec2, hand: &Hand<'_>, desk: &mut Desk) {
    let rooms = desk.selected_things().filter(|thing| thing.kind == ThingKind::Room);
    let rooms = geo::MultiPolygon(rooms.flat_map(Thing::shape).collect());
    let is_in_a_room = |thing: &Thing| {
        let centre = geo::Centroid::centroid(&thing.shape()).filter(|_| thing.kind != ThingKind::Room);
        let is_in_its_wall = |centre: &Point| {
            matches!(thing.kind, ThingKind::Exit | ThingKind::Door) && Euclidean.distance(centre, &rooms) < 0.5
        };
        centre.is_some_and(|centre| rooms.contains(&centre) || is_in_its_wall(&centre))
    };
    let is_moved =
        |thing: &&Thing| desk.selection.things.contains(&thing.key) || !rooms.0.is_empty() && is_in_a_room(thing);
    let moved: Vec<(&Thing, Geometry)> =
        desk.latest.things.iter().filter(is_moved).map(|it| (it, it.geometry.moved(offset))).collect();
    moved.iter().for_each(|(thing, geometry)| hand.sketch.shape(&geometry.shape(thing.width), SELECTED, 2.5));
    if let Some(at) = hand.at {
        hand.sketch.tag_above(at.pointer, &format!("{:.2} m", offset.length()));
    }
    if hand.has_dropped && offset != DVec2::ZERO {
        let edits = Vec::from_iter(moved.iter().map(|(thing, geometry)| thing.reshaped(geometry)));
        desk.change("Move", edits.into_iter().chain((!rooms.0.is_empty()).then_some(Edit::Carry(rooms, offset))));
    }
}
