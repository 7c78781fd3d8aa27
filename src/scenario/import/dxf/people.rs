//! The crowds of a drawing: distributions say where they start, parameters how many, and journeys where they go.

use super::layers::Role;
use super::sketch::Label;
use super::{Reader, Shape};
use crate::input::{InputError, excerpt};
use crate::scenario::import::draft::{Draft, area, list, number};
use crate::scenario::outline::SMALLEST_AREA;
use crate::scenario::plan::Plan;
use crate::scenario::tree::quoted;
use geo::{Area, BooleanOps, BoundingRect, Distance, Euclidean, MultiPolygon, Point};
use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use std::collections::BTreeMap;

/// A distribution with no `number` gets this many people for each m².
const DENSITY: f64 = 0.5;
/// A label or a journey's corner belongs to a shape that is this near, in metres.
const REACH: f64 = 0.5;
/// The names in a label, and a crowd's keys for them.
const PARAMETERS: [(&str, &str); 5] =
    [("number", "count"), ("radius", "radius"), ("v0", "speed"), ("speed", "speed"), ("desired_speed", "speed")];

pub(super) fn write(reader: &mut Reader<'_>, plan: &Plan, draft: &mut Draft) -> Result<(), InputError> {
    let (file, origin) = (reader.path.display(), plan.origin);
    for exit in &plan.exits {
        draft.table("[[exit]]", &file, format!("its {}", exit.name));
        draft.key("name", quoted(&exit.name));
        draft.key("area", area(&exit.shape, origin));
    }
    let (lines, distributions): (Vec<_>, Vec<_>) =
        reader.shapes(Role::Distributions, origin)?.into_iter().map(|Shape { line, area }| (line, area)).unzip();
    let distributions = Shapes::new(distributions, origin);
    let (parameters, journeys) =
        (read_parameters(reader, &distributions)?, read_journeys(reader, &distributions, plan)?);
    for (index, ((shape, mut keys), journeys)) in distributions.shapes.iter().zip(parameters).zip(journeys).enumerate()
    {
        let on_floor = shape.intersection(&plan.scenery.walkable).unsigned_area();
        if on_floor < SMALLEST_AREA {
            reader.warn(lines[index], "this distribution is left out, as it is off the floor");
            continue;
        }
        draft.table("[[crowd]]", reader.place(lines[index]), "this distribution");
        draft.key("name", quoted(&format!("distribution-{index}")));
        keys.entry("count").or_insert((on_floor * DENSITY).round().max(1.0));
        keys.into_iter().for_each(|(key, value)| draft.key(key, number(value).trim_end_matches(".0")));
        draft.key("area", area(shape, origin));
        match &journeys[..] {
            [] if plan.exits.is_empty() => {}
            [] => draft.key("goals", r#"[{ exit = "nearest" }]"#),
            [only] => draft.key("goals", only),
            several => {
                let choices = several.iter().map(|goals| format!("{{ weight = 1, goals = {goals} }}"));
                draft.key("goals", format!("[{{ choose = {} }}]", list(choices)));
            }
        }
    }
    Ok(())
}

/// The keys that labels give each distribution.
fn read_parameters(
    reader: &mut Reader<'_>,
    distributions: &Shapes,
) -> Result<Vec<BTreeMap<&'static str, f64>>, InputError> {
    let mut parameters = vec![BTreeMap::new(); distributions.shapes.len()];
    for Label { line, anchor, text } in std::mem::take(&mut reader.sketch.labels) {
        for (name, value) in assignments(&text) {
            let known = PARAMETERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
            let parsed = value.parse().ok().filter(|value: &f64| value.is_finite());
            let (name, value) = (excerpt(&name), excerpt(&value));
            match (known, parsed, distributions.find(anchor)) {
                (None, ..) => reader.warn(line, format!("this text sets `{name}`, which Throng does not read")),
                (_, _, None) => reader.warn(line, format!("this text sets `{name}`, but lies in no distribution")),
                (Some(&(_, key)), Some(value), Some(index)) => drop(parameters[index].insert(key, value)),
                (_, None, _) => {
                    let cause = format!("this text sets `{name}` to `{value}`, which is no number such as 0.2");
                    return Err(InputError::new(reader.place(line), cause));
                }
            }
        }
    }
    Ok(parameters)
}

/// Each `name=value` or `name: number` of a label, less MTEXT's formatting.
fn assignments(text: &str) -> Vec<(String, String)> {
    // A backslash begins a code. Those that take an argument end with a semicolon.
    let plain = text.split('\\').enumerate().map(|(index, piece)| match piece.chars().next() {
        _ if index == 0 => piece.into(),
        Some('P' | '~') => format!(" {}", &piece[1..]),
        Some('L' | 'l' | 'O' | 'o' | 'K' | 'k') => piece[1..].into(),
        _ => piece.split_once(';').map_or(piece, |(_, rest)| rest).to_owned(),
    });
    let spaced = plain.collect::<String>().replace(['{', '}'], "").replace('=', " = ").replace(':', " : ");
    let words: Vec<&str> = spaced.split_whitespace().map(|word| word.trim_end_matches([',', ';'])).collect();
    // Notes have colons too.
    let assigns = |words: &&[&str]| words[1] == "=" || words[1] == ":" && words[2].parse::<f64>().is_ok();
    words.windows(3).filter(assigns).map(|words| (words[0].into(), words[2].into())).collect()
}

/// For each distribution, the goals of each journey that starts in it.
fn read_journeys(reader: &mut Reader<'_>, distributions: &Shapes, plan: &Plan) -> Result<Vec<Vec<String>>, InputError> {
    let waypoints = reader.shapes(Role::Waypoints, plan.origin)?.into_iter().map(|waypoint| waypoint.area);
    let waypoints = Shapes::new(waypoints.collect(), plan.origin);
    let exits = Shapes::new(plan.exits.iter().map(|exit| exit.shape.clone()).collect(), plan.origin);
    let mut journeys = vec![Vec::new(); distributions.shapes.len()];
    let drawn = reader.sketch.figures(Role::Journeys).map(|journey| (journey.line, journey.strokes[0].clone()));
    for (line, mut corners) in drawn.collect::<Vec<_>>() {
        if distributions.find(corners[0]).is_none() {
            corners.reverse();
        }
        let end = corners[corners.len() - 1];
        let Some(start) = distributions.find(corners[0]) else {
            reader.warn(line, "this journey is left out, as it starts in no distribution");
            continue;
        };
        let mut stops: Vec<usize> = corners[1..].iter().filter_map(|&corner| waypoints.find(corner)).collect();
        stops.dedup();
        let exit = exits.find(end).map(|exit| plan.exits[exit].name.as_str());
        if exit.is_none() && !plan.exits.is_empty() {
            reader.warn(line, "this journey ends in no exit, so it goes on to the nearest");
        }
        let stops =
            stops.into_iter().map(|stop| format!("{{ area = {} }}", area(&waypoints.shapes[stop], plan.origin)));
        let exit = (!plan.exits.is_empty()).then(|| format!("{{ exit = {} }}", quoted(exit.unwrap_or("nearest"))));
        journeys[start].push(list(stops.chain(exit)));
    }
    Ok(journeys)
}

/// Shapes that can be found by a point of the drawing.
struct Shapes {
    shapes: Vec<MultiPolygon>,
    origin: DVec2,
    bounds: RTree<GeomWithData<Rectangle<(f64, f64)>, usize>>,
}

impl Shapes {
    fn new(shapes: Vec<MultiPolygon>, origin: DVec2) -> Self {
        let bounds = shapes.iter().enumerate().filter_map(|(index, shape)| {
            let bounds = shape.bounding_rect()?;
            Some(GeomWithData::new(Rectangle::from_corners(bounds.min().x_y(), bounds.max().x_y()), index))
        });
        Self { bounds: RTree::bulk_load(bounds.collect()), shapes, origin }
    }

    /// The nearest within reach; of several that hold the point, the smallest.
    fn find(&self, point: DVec2) -> Option<usize> {
        let point: (f64, f64) = (point - self.origin).into();
        let near = self.bounds.locate_within_distance(point, REACH * REACH).map(|entry| {
            let shape = &self.shapes[entry.data];
            (Euclidean.distance(&Point::from(point), shape), shape.unsigned_area(), entry.data)
        });
        let nearest = near.filter(|near| near.0 <= REACH).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        nearest.map(|(.., index)| index)
    }
}
