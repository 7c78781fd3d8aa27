//! The `[camera]` and `[film]` tables: how a scenario is filmed.

use super::field::Field;
use super::scenery::Viewpoint;
use crate::analysis::Gauge;
use crate::input::InputError;
use crate::sim::AgentId;
use glam::DVec2;
use std::collections::HashSet;

/// What a film's plot is called if it shows those who have left.
pub(crate) const EVACUATION: &str = "evacuation";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Move {
    /// The keys; or else the scenario's camera; or else whatever shows the action.
    #[default]
    Auto,
    Orbit,
    FlyOver,
    Follow,
}

impl Move {
    pub const ALL: [(&'static str, Self); 4] =
        [("auto", Self::Auto), ("orbit", Self::Orbit), ("fly-over", Self::FlyOver), ("follow", Self::Follow)];
}

#[derive(Clone, Default)]
pub(crate) struct Direction {
    pub movement: Move,
    /// With none, it follows someone in the thick of it.
    pub follow: Option<AgentId>,
    /// In the order of the file, each with its time.
    pub keys: Vec<(f64, Viewpoint)>,
    pub title: Option<String>,
    pub has_clock: bool,
    pub has_legend: bool,
    pub plot: Option<Plot>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Plot {
    Evacuation,
    /// By its number.
    Gauge(usize),
}

pub(super) fn read(root: &Field<'_>, origin: DVec2, gauges: &[Gauge]) -> Result<Direction, InputError> {
    let Some(table) = root.get("film") else { return Ok(Direction::default()) };
    table.table(&["move", "follow", "key", "title", "clock", "legend", "plot"])?;
    let (mut keys, mut times) = (Vec::new(), HashSet::new());
    for key in table.items_of("key")? {
        let field = key.table(&["time", "from", "at"])?.require("time", "5, in seconds")?;
        let time = field.seconds()?;
        if !times.insert(time.abs().to_bits()) {
            return Err(field.error("is that of an earlier key; give each its own"));
        }
        keys.push((time, read_viewpoint(&key, origin)?));
    }
    let plots = Vec::from_iter([EVACUATION].into_iter().chain(gauges.iter().map(|gauge| &*gauge.name)));
    let plot = table.optional("plot", |plot| plot.choice("plot: name a [[measure]], or the evacuation", &plots))?;
    let follow = table.optional("follow", |id| Ok(id.whole_number(0..=u32::MAX.into())? as u32))?;
    let movement = table.optional("move", |it| it.choice_of("camera move", &Move::ALL))?;
    Ok(Direction {
        movement: movement.unwrap_or(if follow.is_some() { Move::Follow } else { Move::Auto }),
        title: table.optional("title", Field::text)?.filter(|title| !title.trim().is_empty()).map(Into::into),
        has_clock: table.optional("clock", Field::truth)? == Some(true),
        has_legend: table.optional("legend", Field::truth)? == Some(true),
        plot: plot.map(|number| number.checked_sub(1).map_or(Plot::Evacuation, Plot::Gauge)),
        follow,
        keys,
    })
}

pub(super) fn read_camera(root: &Field<'_>, origin: DVec2) -> Result<Option<Viewpoint>, InputError> {
    root.optional("camera", |table| read_viewpoint(table.table(&["from", "at"])?, origin))
}

fn read_viewpoint(table: &Field<'_>, origin: DVec2) -> Result<Viewpoint, InputError> {
    const FARTHEST: f64 = 50_000.0; // m
    let point = |key, example| {
        let field = table.require(key, example)?;
        match field.point_in_space()? {
            point if point.distance(origin.extend(0.0)) < FARTHEST => Ok((point - origin.extend(0.0)).as_vec3()),
            _ => Err(field.must_be(format!("within {FARTHEST} m of the world"))),
        }
    };
    let viewpoint = Viewpoint { from: point("from", "[0, -20, 10]")?, at: point("at", "[0, 0, 1]")? };
    if viewpoint.from.distance(viewpoint.at) < 0.01 {
        return Err(table.error("has `from` and `at` in the same place"));
    }
    Ok(viewpoint)
}
