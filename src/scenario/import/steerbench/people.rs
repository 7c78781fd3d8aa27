//! The agents, regions of agents and emitters of a test case, as crowds and sources.

use super::element::Element;
use super::goals::{Itinerary, Notes, on_floor};
use crate::input::InputError;
use crate::scenario::import::draft::{Draft, list, number, numbers};
use crate::scenario::tree::quoted;
use crate::sim::world::World;
use glam::DVec2;
use std::collections::{HashMap, HashSet};

pub(super) const KINDS: [&str; 3] = ["agent", "agentRegion", "agentEmitter"];
const MOST_IN_A_REGION: u32 = 10_000_000;
/// An emitter sends no one sooner after the last, in seconds.
const SHORTEST_TRIP: f64 = 1.0;

/// Returns warnings of what does not carry over.
pub(super) fn write(root: Element<'_>, world: &World, draft: &mut Draft) -> Result<Vec<String>, InputError> {
    let walkers: Vec<Element<'_>> = root.children_among(&KINDS).collect();
    let (names, mut notes) = (unique_names(&walkers), Notes::default());
    let leaders: HashMap<&str, &str> = (walkers.iter().zip(&names).rev())
        .filter(|(walker, _)| walker.is("agent") && quarry(**walker).is_none())
        .filter_map(|(walker, name)| Some((walker.child("name")?.text(), name.as_str())))
        .collect();
    for (&walker, name) in walkers.iter().zip(&names) {
        let is_emitter = walker.is("agentEmitter");
        draft.table(
            if is_emitter { "[[source]]" } else { "[[crowd]]" },
            walker.place(),
            format!("<{}>", walker.name()),
        );
        draft.key("name", quoted(name));
        let radius = walker.require("initialConditions")?.coordinate("radius")?;
        draft.key("radius", number(radius));
        let start = write_start(walker, radius, world, draft, &mut notes)?;

        let goals = walker.require("goalSequence")?;
        let mut itinerary = Itinerary::new(goals, start, world)?;
        draft.key("speed", number(itinerary.speed));
        match quarry(walker).and_then(|name| leaders.get(name)).filter(|_| !is_emitter) {
            Some(leader) => {
                draft.key("follow", quoted(leader));
                goals
                    .children()
                    .skip(1)
                    .for_each(|goal| notes.add(goal, "is left out, as the agent goes on following"));
            }
            None => {
                goals.children().try_for_each(|goal| itinerary.add(goal, &mut notes))?;
                // With no goals left, it wanders.
                if !itinerary.goals.is_empty() {
                    draft.key("goals", list(itinerary.goals.into_iter().chain([r#"{ exit = "here" }"#.into()])));
                }
            }
        }
        if is_emitter {
            // SteerSuite emits the next agent when the last has finished.
            draft.key("rate", number(1.0 / itinerary.seconds.clamp(SHORTEST_TRIP, 600.0)));
        }
    }
    Ok(notes.warnings())
}

/// Returns where its people start, or the middle of that; and whether it is the former.
fn write_start(
    walker: Element<'_>,
    radius: f64,
    world: &World,
    draft: &mut Draft,
    notes: &mut Notes,
) -> Result<(DVec2, bool), InputError> {
    let area = |[min, max]: [DVec2; 2]| numbers([min.x, min.y, max.x, max.y]);
    if walker.is("agentRegion") {
        let [min, max] = walker.require("regionBounds")?.ground_box()?;
        draft.key("count", walker.require("numAgents")?.count(MOST_IN_A_REGION)?);
        draft.key("area", area([min, max]));
        return Ok((min.midpoint(max), false));
    }
    let position = walker.require("initialConditions")?.require("position")?;
    let start = position.ground_point_or_random()?.map(|start| on_floor(start, position, world, notes));
    let everywhere = [world.bounds.min, world.bounds.max].map(|corner| world.origin + corner.as_dvec2());
    match (walker.is("agentEmitter"), start) {
        (true, start) => draft.key("area", area(start.map_or(everywhere, |start| [start - radius, start + radius]))),
        (false, Some(start)) => draft.key("positions", list([numbers(start)])),
        (false, None) => draft.key("count", 1),
    }
    Ok((start.unwrap_or(world.origin), start.is_some()))
}

/// The name of the agent that this one sets out to chase.
fn quarry<'a>(walker: Element<'a>) -> Option<&'a str> {
    let goal = walker.child("goalSequence")?.children().next()?;
    Some(goal.child("targetName")?.text()).filter(|_| goal.is("seekDynamicTarget") && !goal.is_random())
}

/// A test case may give one name to many, or none.
fn unique_names(walkers: &[Element<'_>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let unique = |(index, walker): (usize, &Element<'_>)| {
        let given = walker.child("name").map(Element::text).filter(|name| !name.is_empty());
        let mut name = given.map_or_else(|| format!("{}-{index}", walker.name()), Into::into);
        while !taken.insert(name.to_lowercase()) {
            name += &format!("-{index}");
        }
        name
    };
    walkers.iter().enumerate().map(unique).collect()
}
