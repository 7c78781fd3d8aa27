//! The `[server]` table.

use super::choice;
use super::field::{Field, Source};
use super::tree::Node;
use crate::Registry;
use crate::input::InputError;
use crate::sim::partition::{DEFAULT_PARTITIONER, MOST_REGIONS, Partitioning};
use crate::sim::server::Rules;
use crate::sim::server::catalogue::Catalogue;
use crate::sim::{Fitness, Parameter};

pub(crate) const COLLISIONS: [&str; 2] = ["walls", "strict"];
/// For a scenario that names only a partitioner. It is the papers' number.
const DEFAULT_REGIONS: usize = 5;

pub(crate) const MEASURES: [Parameter; 4] = [
    Parameter::new(
        "area_of_interest",
        "m",
        0.1..=100.0,
        2.0,
        "how close another region must be to make a border agent",
    ),
    Parameter::new("border_weight", "", 0.0..=100.0, 0.6, "what each border agent counts in the fitness"),
    Parameter::new("balance_weight", "", 0.0..=100.0, 0.4, "what the standard deviation of the loads counts"),
    Parameter::new("interval", "s", 0.001..=3600.0, 0.25, "the time from one partition to the next"),
];

/// With several `ranks`, there are at least as many regions.
pub(super) fn read(
    root: &Field<'_>,
    registry: &Registry,
    ranks: Option<usize>,
    catalogue: Catalogue,
) -> Result<Rules, InputError> {
    let (source, empty) = (Source { file: "", text: "", origins: &[] }, Node::typed("{}"));
    let table = root.get("server").unwrap_or_else(|| Field::root(&source, &empty));
    let measures = MEASURES.each_ref().map(|it| it.name.to_string());
    let keys = ["collisions", "capacity", "regions", "partitioner"].into_iter().chain(measures.iter().map(|it| &**it));
    table.table(&Vec::from_iter(keys))?;
    let [area, border, balance, interval] = MEASURES
        .map(|it| Ok(table.optional(&it.name, |field| field.number(it.range, &it.unit))?.unwrap_or(it.default)));
    let regions = table.optional("regions", |it| Ok(it.whole_number(1..=MOST_REGIONS as u64)? as usize))?.max(ranks);
    let partitioning = Partitioning {
        regions: regions.unwrap_or(DEFAULT_REGIONS),
        method: choice::read(Some(&table), "partitioner", &registry.partitioners, DEFAULT_PARTITIONER)?,
        fitness: Fitness { area_of_interest: area? as f32, border_weight: border?, balance_weight: balance? },
        interval: interval?,
        rivals: registry.partitioners.iter().map(|kind| kind.clone().with_defaults()).collect(),
    };
    Ok(Rules {
        is_strict: table.optional("collisions", |it| it.choice("kind of check", &COLLISIONS))? == Some(1),
        capacity: table.optional("capacity", |it| Ok(it.whole_number(1..=u32::MAX.into())? as usize))?,
        partitioning: (regions.is_some() || table.get("partitioner").is_some()).then_some(partitioning),
        catalogue: catalogue.into(),
    })
}
