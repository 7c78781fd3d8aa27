//! What a checkpoint keeps of a navigator: the costs, and the fields that were solved under them or under earlier ones.

use super::field::Field;
use super::{Flow, Navigator};
use crate::sim::goals::place::PlaceId;
use crate::sim::terrain::{Dangers, Obstacles};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bearings {
    hazards: Dangers,
    jams: Obstacles,
    fields: Vec<(PlaceId, u8, Field)>,
    flows: Vec<(PlaceId, Flow)>,
}

impl Navigator {
    pub fn bearings(&self) -> Bearings {
        Bearings {
            hazards: Dangers::clone(&self.costs.hazards),
            jams: self.costs.jams.clone(),
            fields: self.detours().map(|(place, size_class, field)| (place, size_class, field.clone())).collect(),
            flows: self.cells.detours().map(|(place, flow)| (place, flow.clone())).collect(),
        }
    }

    pub fn take_bearings(&mut self, Bearings { hazards, jams, fields, flows }: Bearings) {
        (self.costs.hazards, self.costs.jams) = (hazards.among(&self.world).into(), jams);
        for place in (0..self.setup().places.len() as u32).map(PlaceId) {
            (0..self.size_classes()).for_each(|size_class| self.set_detour(place, size_class, None));
            self.set_cell_detour(place, None);
        }
        for (place, size_class, mut field) in fields {
            field.settle_in(&self.world);
            self.set_detour(place, size_class, Some(field));
        }
        flows.into_iter().for_each(|(place, flow)| self.set_cell_detour(place, Some(flow)));
    }
}
