//! How a crowd comes into the world: at given positions, spread over an area, or from a source.

use super::field::{Field, LONGEST_DURATION};
use super::ground;
use super::places::{can_enter, out_of_reach};
use crate::input::InputError;
use crate::sim::Random;
use crate::sim::distribution::Distribution;
use crate::sim::region::Region;
use crate::sim::setup::{MOST_AGENTS, Source};
use crate::sim::world::World;
use geo::MultiPolygon;
use glam::Vec2;

const COUNT: Distribution = Distribution { mean: 0.0, sd: 0.0, range: 0.0..=MOST_AGENTS as f64 };

pub(super) enum Start {
    At(Vec<Vec2>),
    Spread { count: u64, area: MultiPolygon },
    Source,
}

impl Start {
    /// `random` draws a count that is a distribution.
    pub fn read(table: &Field<'_>, world: &World, mut random: Random) -> Result<Self, InputError> {
        if let Some(positions) = table.get("positions") {
            if let Some(other) = table.get("count").or(table.get("area")) {
                return Err(other.error("cannot go with `positions`; keep one of them"));
            }
            let points = positions.items()?;
            return points.iter().map(|point| ground::read_point(point, world)).collect::<Result<_, _>>().map(Self::At);
        }
        let count = match table.require("count", "count = 100 (or positions = [[1, 2]])")? {
            field if field.is_table() => COUNT.read_in_full(table, "count", "")?.draw(&mut random).round() as u64,
            field => field.whole_number(0..=MOST_AGENTS)?,
        };
        let area = table.optional("area", |area| Ok(ground::read_area(area, world)?.1))?;
        Ok(Self::Spread { count, area: area.unwrap_or_else(|| world.floor.clone()) })
    }

    /// How many are there from the start.
    pub fn count(&self) -> u64 {
        match self {
            Self::At(positions) => positions.len() as u64,
            Self::Spread { count, .. } => *count,
            Self::Source => 0,
        }
    }
}

/// `radius` is the largest that it can give.
pub(super) fn read_source(table: &Field<'_>, world: &World, radius: f32) -> Result<Source, InputError> {
    let area = table.require("area", "[0, 0, 2, 4]")?;
    let (_, shape) = ground::read_area(&area, world)?;
    if !can_enter(&shape, radius, world) {
        return Err(area.error(out_of_reach("is where people appear", "it", radius)));
    }
    let rate = table.require("rate", "rate = 2, in people a second")?.number(1e-6..=1e6, "people a second")?;
    let from = table.optional("from", Field::seconds)?.unwrap_or_default();
    let until = table.optional("until", |until| until.number(from..=LONGEST_DURATION, "s"))?;
    let count = table.optional("count", |count| count.whole_number(0..=u32::MAX.into()))?;
    let in_time = until.map(|until| ((until - from) * rate - 1e-9).ceil() as u64);
    Ok(Source { region: Region::new(&shape), rate, from, total: count.into_iter().chain(in_time).min() })
}
