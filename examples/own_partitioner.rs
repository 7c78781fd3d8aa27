//! Throng with one more partitioner:
//! `cargo run --release --example own_partitioner -- compare pattern-up --vary partitioner=bands,bisection`

use throng::Registry;
use throng::glam::Vec2;
use throng::sim::{Division, Parameter, Partitioner, PartitionerKind};

/// Parallel bands with equal loads. Each has the hull of its agents as its shape, as it sets no other.
struct Bands {
    across: Vec2,
}

impl Partitioner for Bands {
    fn divide(&mut self, division: &mut Division<'_>) {
        let height = |index: usize| division.positions[index].dot(self.across);
        let mut order = Vec::from_iter(0..division.ids.len());
        order.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        for (place, &index) in order.iter().enumerate() {
            division.regions[index] = (place * division.count() / order.len()) as u8;
        }
    }
}

fn main() -> std::process::ExitCode {
    let parameters = [Parameter::new("angle", "degrees", 0.0..=180.0, 0.0, "the direction across the bands")];
    let bands = PartitionerKind::new("bands", "parallel bands with equal loads", &parameters, |values| Bands {
        across: Vec2::from_angle(values.get("angle").to_radians()),
    });
    let mut registry = Registry::default();
    registry.add_partitioner(bands);
    throng::cli::main(registry)
}
