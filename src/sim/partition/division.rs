//! What a partitioner reads, and where it writes.

use super::Fitness;
use super::shape::Shape;
use crate::sim::geometry::Bounds;
use crate::sim::{AgentId, Random};
use glam::Vec2;

/// A crowd to divide, as columns in the order of the ids. Points are measured from the simulation's origin.
#[non_exhaustive]
pub struct Division<'a> {
    /// Ascending, and never empty.
    pub ids: &'a [AgentId],
    /// In metres.
    pub positions: &'a [Vec2],
    /// How far each has moved since the last update, in metres. It is zero for a newcomer.
    pub strides: &'a [Vec2],
    /// Each agent's region, from 0 and below [`Self::count`]. It comes as it was last left, with newcomers at the
    /// nearest centre; and the first time, as k-means has it.
    pub regions: &'a mut [u8],
    /// The centre of mass of each region as it comes. An empty one keeps its last.
    pub centres: &'a [Vec2],
    /// The south-west and north-east corners of the world.
    pub ground: [Vec2; 2],
    /// What the result is judged by.
    pub fitness: Fitness,
    /// Whether this is the first time, when no change counts as a migration.
    pub is_first: bool,
    /// Random numbers that depend only on the seed and the step.
    pub random: Random,
    pub(super) shapes: Vec<Option<Shape>>,
}

impl Division<'_> {
    /// The number of regions, from 1 to 64.
    pub fn count(&self) -> usize {
        self.centres.len()
    }

    /// Gives a region the convex hull of `corners` as its shape, which should hold its agents. One that gets none
    /// has the hull of its agents. It panics if there is no such region.
    pub fn set_shape(&mut self, region: usize, corners: impl IntoIterator<Item = Vec2>) {
        self.shapes[region] = Some(Shape::hull_of(corners));
    }

    pub(super) fn set_boxes(&mut self, boxes: &[Bounds]) {
        boxes.iter().enumerate().for_each(|(region, bounds)| self.set_shape(region, bounds.corners()));
    }

    /// The bounds of each region's agents.
    pub(super) fn boxes(&self) -> Vec<Bounds> {
        let mut boxes = vec![Bounds::EMPTY; self.count()];
        for (&position, &region) in self.positions.iter().zip(&*self.regions) {
            boxes[usize::from(region)] = boxes[usize::from(region)].union(Bounds::around(position, 0.0));
        }
        boxes
    }

    /// A region that does not exist counts as the last.
    pub(super) fn finish(self) -> Vec<Shape> {
        let (last, mut members) = (self.count() as u8 - 1, vec![Vec::new(); self.count()]);
        for (region, &position) in self.regions.iter_mut().zip(self.positions) {
            *region = last.min(*region);
            if self.shapes[usize::from(*region)].is_none() {
                members[usize::from(*region)].push(position);
            }
        }
        self.shapes.into_iter().zip(members).map(|(shape, all)| shape.unwrap_or_else(|| Shape::hull_of(all))).collect()
    }
}
