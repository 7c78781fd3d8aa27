//! The `regions` overlay.

use super::shape::Shape;
use super::{Partition, Standing};
use crate::sim::{AgentId, BadgeKind, DebugDraw, Snapshot};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Okabe and Ito's seven, and five of Paul Tol's, which colour-blind eyes tell apart. Further regions repeat them.
pub(crate) const REGION_COLOURS: [u32; 12] = [
    0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0xd55e00, 0x56b4e9, 0x332288, 0x882255, 0x999933, 0x88ccaa,
    0x663300,
];
const INK: u32 = 0x1a1a1a;

pub(crate) fn colour_of_region(region: usize) -> u32 {
    REGION_COLOURS[region % REGION_COLOURS.len()]
}

/// What an update has made of the crowd, as far as it is shown.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Territories {
    regions: Vec<Territory>,
    border_agents: Vec<AgentId>,
    migrants: Vec<AgentId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Territory {
    corners: Vec<Vec2>,
    centre: Vec2,
    load: usize,
}

impl Territories {
    /// The regions of the first, with the people of all.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Option<Self> {
        Some(Self {
            regions: parts.clone().next()?.regions.clone(),
            border_agents: parts.clone().flat_map(|part| &part.border_agents).copied().collect(),
            migrants: parts.flat_map(|part| &part.migrants).copied().collect(),
        })
    }

    /// Each region's shape, centre and load, with the ground that two share darkened.
    pub fn draw(&self, crowd: &Snapshot, drawing: &mut DebugDraw) {
        for (ids, kind, colour) in
            [(&self.border_agents, BadgeKind::Ring, 0xffffff), (&self.migrants, BadgeKind::Spot, 0)]
        {
            let present = ids.iter().filter_map(|&id| crowd.index_of(id));
            present.for_each(|index| drawing.badge(crowd.positions[index].truncate(), kind, colour));
        }
        let shapes = Vec::from_iter(self.regions.iter().map(|it| Shape::hull_of(it.corners.iter().copied())));
        for (region, shape) in shapes.iter().enumerate() {
            drawing.fill(&shape.corners, colour_of_region(region), 0.2);
        }
        for (region, shape) in shapes.iter().enumerate() {
            let others = shapes[..region].iter().filter(|other| other.bounds.overlaps(shape.bounds));
            others.for_each(|other| drawing.fill(&shape.overlap(other), INK, 0.22));
            drawing.bold(|drawing| drawing.outline(&shape.corners, colour_of_region(region)));
        }
        for (region, it) in self.regions.iter().enumerate().filter(|(_, it)| !it.corners.is_empty()) {
            drawing.badge(it.centre, BadgeKind::Pin(it.load), colour_of_region(region));
        }
    }
}

impl Partition {
    pub fn territories(&self) -> Territories {
        self.territories_with(self.ids.iter().copied().zip(self.standings.iter().copied()))
    }

    pub fn territories_with(&self, standings: impl Iterator<Item = (AgentId, Standing)> + Clone) -> Territories {
        let regions = self.shapes.iter().zip(&self.centres).zip(&self.loads);
        Territories {
            regions: regions
                .map(|((it, &centre), &load)| Territory { corners: it.corners.clone(), centre, load })
                .collect(),
            border_agents: standings.clone().filter(|(_, it)| it.is_border).map(|(id, _)| id).collect(),
            migrants: standings.filter(|(_, it)| it.has_migrated).map(|(id, _)| id).collect(),
        }
    }

    pub fn draw_workings(&self, drawing: &mut DebugDraw) {
        if !self.ids.is_empty() {
            self.method.draw(drawing);
        }
    }
}
