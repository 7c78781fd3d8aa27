//! An R-tree for each region, whose root rectangle is its shape (Vigueras, Lozano, Orduña and Grimaldo, 2010).

mod forest;

use super::hull::reassign_by_cost;
use super::{Division, Partitioner, colour_of_region};
use crate::sim::{AgentId, DebugDraw, PartitionerKind};
use forest::{Forest, Handle};
use glam::Vec2;

pub(super) fn kind() -> PartitionerKind {
    let help = "the root rectangles of R-trees, which trade agents by distance and load";
    PartitionerKind::new("rtree", help, &[], |_| RTrees::default())
}

#[derive(Clone, Default)]
struct RTrees {
    forest: Forest,
    /// By ascending id.
    entries: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    id: AgentId,
    position: Vec2,
    region: u8,
    handle: Handle,
}

impl Partitioner for RTrees {
    fn divide(&mut self, division: &mut Division<'_>) {
        reassign_by_cost(division);
        let (forest, mut before) = (&mut self.forest, std::mem::take(&mut self.entries).into_iter().peekable());
        for ((&id, &position), &region) in division.ids.iter().zip(division.positions).zip(&*division.regions) {
            // A move is a delete and an insert.
            let is_unchanged = |old: &Entry| (old.id, old.position, old.region) == (id, position, region);
            while let Some(old) = before.next_if(|old| old.id <= id && !is_unchanged(old)) {
                forest.delete(old.region.into(), old.handle);
            }
            let handle = before.next_if(is_unchanged).map(|old| old.handle);
            let handle = handle.unwrap_or_else(|| forest.insert(region.into(), position));
            self.entries.push(Entry { id, position, region, handle });
        }
        before.for_each(|old| forest.delete(old.region.into(), old.handle));
        division.set_boxes(&Vec::from_iter((0..division.count()).map(|region| forest.bounds(region))));
    }

    fn draw(&self, drawing: &mut DebugDraw) {
        self.forest.each_box(|region, bounds| drawing.outline(&bounds.corners(), colour_of_region(region)));
    }

    fn duplicate(&self) -> Option<Box<dyn Partitioner>> {
        Some(Box::new(self.clone()))
    }
}
