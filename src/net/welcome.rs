//! What a client is told of the world when it comes.

use super::protocol::PROTOCOL;
use crate::record::VERSION;
use crate::sim::controllers::remote::REMOTE;
use crate::sim::geometry::to_vec2;
use crate::sim::packed::Column;
use crate::sim::setup::Setup;
use geo::{BooleanOps, MultiPolygon};
use glam::{DVec2, Vec2};
use serde::Serialize;
use std::sync::Arc;

#[derive(Serialize)]
pub(super) struct Welcome {
    protocol: u32,
    throng: &'static str,
    scenario: String,
    step: f64,
    lock_step: bool,
    origin: DVec2,
    floor: Floor,
    exits: Vec<Exit>,
    pub crowds: Vec<Crowd>,
    actions: Vec<Scheme>,
}

#[derive(Serialize)]
struct Floor {
    rings: Vec<Column<Vec2>>,
}

#[derive(Serialize)]
struct Exit {
    name: String,
    rings: Vec<Column<Vec2>>,
}

#[derive(Serialize)]
pub(super) struct Crowd {
    pub name: String,
    pub remote: bool,
    pub claimed: bool,
}

#[derive(Serialize)]
struct Scheme {
    name: Arc<str>,
    parameters: Vec<String>,
}

impl Welcome {
    pub fn new(name: &str, setup: &Setup, lock_step: bool) -> Self {
        let crowds = setup.crowds.iter().map(|crowd| Crowd {
            name: crowd.name.clone(),
            remote: crowd.levels.iter().any(|level| level.name == REMOTE),
            claimed: false,
        });
        let schemes = setup.rules.catalogue.schemes.iter();
        Self {
            protocol: PROTOCOL,
            throng: VERSION,
            scenario: name.into(),
            step: setup.step,
            origin: setup.world.origin,
            floor: Floor { rings: rings(&setup.world.floor) },
            exits: setup.exits.iter().map(|it| Exit { name: it.name.clone(), rings: rings(&it.shape) }).collect(),
            crowds: crowds.collect(),
            actions: schemes.map(|it| Scheme { name: it.name.clone(), parameters: it.parameters.clone() }).collect(),
            lock_step,
        }
    }
}

/// No corner is there twice.
fn rings(shape: &MultiPolygon) -> Vec<Column<Vec2>> {
    shape.rings().map(|ring| ring.lines().map(|line| to_vec2(line.start)).collect()).collect()
}
