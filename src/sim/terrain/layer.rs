//! Layers, which say what the ground is worth.

use crate::sim::pace::Zones;
use crate::sim::{Ground, LayerKind, Parameter, ParameterValues, Snapshot};
use glam::Vec2;
use std::sync::Arc;

/// Gives each point of the floor a value, from 0 for ground to keep off to 1 for the best.
///
/// The values of a scenario's layers are multiplied, and a metre of any route costs the inverse, up to 100. A closure
/// of a point is a layer.
pub trait Layer: Send + Sync {
    /// `point` is measured from the simulation's origin.
    fn value(&self, point: Vec2) -> f32;

    /// Looks at the crowd, at most twice a simulated second, and returns whether any value has changed. Routes are then
    /// made anew.
    fn update(&mut self, _crowd: &Snapshot) -> bool {
        false
    }

    /// False spares the copy of the crowd that [`Self::update`] gets, which on a cluster every rank must be sent.
    fn watches_the_crowd(&self) -> bool {
        true
    }

    /// What [`Self::update`] has made of it, for a checkpoint.
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Gives a new one what [`Self::save`] returned.
    fn restore(&mut self, _saved: &[u8]) {}
}

impl<F: Fn(Vec2) -> f32 + Send + Sync> Layer for F {
    fn value(&self, point: Vec2) -> f32 {
        self(point)
    }

    fn watches_the_crowd(&self) -> bool {
        false
    }
}

/// Painted ground, in which plain ground has a factor of 1.
pub(super) fn preference(paint: Arc<Zones>) -> impl Layer {
    let best = paint.all.iter().map(|zone| zone.factor).fold(1.0, f32::max);
    move |point| paint.factor(point) / best
}

pub(crate) fn kinds() -> Vec<LayerKind> {
    let parameters = [
        Parameter::new("range", "m", 0.1..=10.0, 1.5, "from where a wall no longer matters"),
        Parameter::new("value", "", 0.01..=1.0, 0.3, "what the ground at a wall is worth"),
    ];
    let build = |values: &ParameterValues, ground: &Ground| {
        let (range, least, ground) = (values.get("range"), values.get("value"), ground.clone());
        move |point| {
            let distance = ground.world().walls.nearest(point, range).map_or(range, |wall| wall.distance_to(point));
            least + (1.0 - least) * distance / range
        }
    };
    vec![LayerKind::new("elbow-room", "keeps routes away from walls", &parameters, build)]
}
