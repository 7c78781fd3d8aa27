//! The `regions` overlay.

use super::Partition;
use crate::sim::{BadgeKind, DebugDraw};

/// Okabe and Ito's seven, and five of Paul Tol's, which colour-blind eyes tell apart. Further regions repeat them.
pub(crate) const REGION_COLOURS: [u32; 12] = [
    0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0xd55e00, 0x56b4e9, 0x332288, 0x882255, 0x999933, 0x88ccaa,
    0x663300,
];
const INK: u32 = 0x1a1a1a;

pub(crate) fn colour_of_region(region: usize) -> u32 {
    REGION_COLOURS[region % REGION_COLOURS.len()]
}

impl Partition {
    /// Each region's shape, centre and load, with the ground that two share darkened.
    pub fn draw_regions(&self, drawing: &mut DebugDraw) {
        for (region, shape) in self.shapes.iter().enumerate() {
            drawing.fill(&shape.corners, colour_of_region(region), 0.2);
        }
        for (region, shape) in self.shapes.iter().enumerate() {
            let others = self.shapes[..region].iter().filter(|other| other.bounds.overlaps(shape.bounds));
            others.for_each(|other| drawing.fill(&shape.overlap(other), INK, 0.22));
            drawing.bold(|drawing| drawing.outline(&shape.corners, colour_of_region(region)));
        }
        for (region, (&centre, &load)) in self.centres.iter().zip(&self.loads).enumerate() {
            if self.shapes.get(region).is_some_and(|shape| !shape.corners.is_empty()) {
                drawing.badge(centre, BadgeKind::Pin(load), colour_of_region(region));
            }
        }
    }

    pub fn draw_workings(&self, drawing: &mut DebugDraw) {
        if !self.ids.is_empty() {
            self.method.draw(drawing);
        }
    }
}
