//! Throng with one more layer, in which people wear trails into the ground and then prefer them:
//! `cargo run --release --example own_layer -- crossing --set terrain.layers=trails`

use std::collections::HashMap;
use throng::Registry;
use throng::glam::{IVec2, Vec2};
use throng::sim::{Layer, LayerKind, Parameter, Snapshot};

struct Trails {
    untrodden: f32,
    /// For each square metre, from 0 to 1.
    wear: HashMap<IVec2, f32>,
}

impl Layer for Trails {
    fn value(&self, point: Vec2) -> f32 {
        let wear = self.wear.get(&point.floor().as_ivec2()).unwrap_or(&0.0);
        self.untrodden + (1.0 - self.untrodden) * wear
    }

    fn update(&mut self, crowd: &Snapshot) -> bool {
        for position in &crowd.positions {
            let wear = self.wear.entry(position.truncate().floor().as_ivec2()).or_default();
            *wear += 0.05 * (1.0 - *wear);
        }
        true
    }

    fn save(&self) -> Vec<u8> {
        let rows = self.wear.iter().flat_map(|(square, &wear)| [square.x as f32, square.y as f32, wear]);
        rows.flat_map(f32::to_le_bytes).collect()
    }

    fn restore(&mut self, saved: &[u8]) {
        let numbers = Vec::from_iter(saved.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        self.wear = numbers.as_chunks().0.iter().map(|&[x, y, wear]| (Vec2::new(x, y).as_ivec2(), wear)).collect();
    }
}

fn main() -> std::process::ExitCode {
    let parameters = [Parameter::new("untrodden", "", 0.01..=1.0, 0.5, "what ground with no trail is worth")];
    let mut registry = Registry::default();
    registry.add_layer(LayerKind::new("trails", "people prefer trodden ground", &parameters, |values, _| Trails {
        untrodden: values.get("untrodden"),
        wear: HashMap::new(),
    }));
    throng::cli::main(registry)
}
