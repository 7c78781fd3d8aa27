//! Shows any layer of the terrain, as tiles that are the darker the less their ground is worth.

use super::Simulation;
use crate::sim::geometry::Bounds;
use crate::sim::nav::{Flow, Lattice};
use crate::sim::setup::Setup;
use crate::sim::terrain::PREFERENCE;
use crate::sim::{DebugDraw, Layer};
use glam::{IVec2, Vec2};
use std::collections::HashSet;

/// Across the view.
const MOST_TILES: f32 = 200.0;

/// Those that every scenario has, each with what it shows.
const BUILT_IN: [(&str, &str); 7] = [
    ("walls", "Where a body has no room"),
    ("occupancy", "The cells that people hold, or stand in"),
    ("flow", "How far it is to the goal that most are bound for, with a ripple every five metres"),
    ("hazards", "The ground that hazards make worthless"),
    ("jams", "The ground that jams make worthless, if people avoid them"),
    (PREFERENCE, "The ground that is painted as better or worse"),
    ("costs", "The product of all the layers that routes mind"),
];

impl Setup {
    /// The names of the layers that can be shown, each with what it is.
    pub fn layers(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        BUILT_IN.into_iter().chain(self.surface.layers.iter().map(|layer| (layer.kind.name, layer.kind.help)))
    }
}

impl Simulation {
    pub(super) fn draw_layer(&self, name: &str, view: Bounds, drawing: &mut DebugDraw) {
        let (costs, world, paving) = (&self.navigator.costs, &self.navigator.world, self.setup.surface.paving);
        let mut draw = |layer: &dyn Layer, colour| self.draw_tiles(layer, colour, view, drawing);
        match name {
            "walls" => draw(&|at| f32::from(world.walls.nearest(at, paving.radius - 1e-4).is_none()), 0x30343c),
            "occupancy" => draw(&self.occupancy(view), 0x2f6fb5),
            "flow" => self.flow_layer(view).iter().for_each(|layer| draw(layer, 0x173f8f)),
            "hazards" => draw(&*costs.hazards, 0xd6302f),
            "jams" => draw(&costs.jams, 0xd55e00),
            "costs" => draw(costs, 0x7a1f5c),
            _ => costs.layers.iter().filter(|it| it.0 == name).for_each(|(_, layer)| draw(&**layer, 0x5b2fa0)),
        }
    }

    fn occupancy(&self, view: Bounds) -> impl Layer {
        let seen = self.agents.motions.iter().enumerate().filter(|(_, motion)| view.contains(motion.position));
        let spots = seen.flat_map(|(slot, motion)| {
            let lattice = self.lodgings.as_ref().map(|lodgings| &lodgings.lattice);
            let held = self.agents.lodgings.get(slot).into_iter().flat_map(|it| [it.cell, it.origin]);
            held.filter_map(move |cell| Some(lattice?.position(cell))).chain([motion.position])
        });
        let (taken, setup) = (HashSet::<_>::from_iter(spots.map(|spot| tile_of(&self.setup, spot))), &self.setup);
        move |at: Vec2| f32::from(!taken.contains(&tile_of(setup, at)))
    }

    /// A discount that suits the size of the world.
    fn flow_layer(&self, view: Bounds) -> Option<impl Layer> {
        const RIPPLE: f32 = 5.0; // m
        let ((place, size_class), navigator) = (self.most_used_field(view)?, &self.navigator);
        let scale = 0.7 * navigator.world.bounds.size().max_element();
        Some(move |at: Vec2| {
            let on_cells = |lattice: &Lattice| {
                Some(Flow::in_cells(navigator.flow(place).cost(lattice.cell_at(at))?) * lattice.cell as f32)
            };
            let cost = navigator.setup().has_cells().then(|| on_cells(navigator.lattice())).flatten();
            let cost = cost.or_else(|| navigator.cost(place, at, size_class, &mut 0));
            cost.map_or(0.0, |cost| (-cost / scale).exp() * (1.0 - 0.2 * (cost / RIPPLE).fract()))
        })
    }

    /// The tiles are the cells, or squares of several.
    fn draw_tiles(&self, layer: &dyn Layer, colour: u32, view: Bounds, drawing: &mut DebugDraw) {
        let (world, cell) = (&self.navigator.world, self.setup.surface.paving.cell);
        let (min, max) = (view.min.max(world.bounds.min), view.max.min(world.bounds.max));
        let cells = (((max - min).max_element() / MOST_TILES / cell as f32).ceil() as u32).next_power_of_two() as i32;
        let [first, last] = [min, max].map(|corner| tile_of(&self.setup, corner).div_euclid(IVec2::splat(cells)));
        let point = |tile: IVec2| ((tile * cells).as_dvec2() * cell - self.origin()).as_vec2();
        for tile in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            let bounds = Bounds { min: point(tile), max: point(tile + 1) };
            let value = if world.contains(bounds.middle()) { layer.value(bounds.middle()) } else { 1.0 };
            if value < 0.995 {
                drawing.fill(&bounds.corners(), colour, 0.75 * (1.0 - value.max(0.0)));
            }
        }
    }
}

fn tile_of(setup: &Setup, point: Vec2) -> IVec2 {
    ((setup.world.origin + point.as_dvec2()) / setup.surface.paving.cell).floor().as_ivec2()
}
