//! A test case's goals as Throng's.

use super::ELBOW_ROOM;
use super::element::Element;
use crate::input::InputError;
use crate::scenario::import::and_more;
use crate::scenario::import::draft::{number, numbers};
use crate::sim::world::World;
use glam::DVec2;
use std::collections::BTreeMap;

/// For a goal that names none, in m/s.
const USUAL_SPEED: f64 = 1.3;
const FASTEST: f64 = 15.0;
/// A goal with no duration lasts this long in SteerSuite, and here none lasts longer. In seconds.
const FOR_EVER: f64 = 100_000.0;

/// What does not carry over: each kind with its first place and its count.
#[derive(Default)]
pub(super) struct Notes(BTreeMap<String, (String, usize)>);

impl Notes {
    pub fn add(&mut self, element: Element<'_>, rest: &str) {
        self.0.entry(format!("<{}> {rest}", element.name())).or_insert_with(|| (element.place(), 0)).1 += 1;
    }

    pub fn warnings(self) -> Vec<String> {
        self.0.into_iter().map(|(note, (place, count))| and_more(format!("{place}: {note}"), count)).collect()
    }
}

/// `point` itself, or the nearest point of the floor, since SteerSuite lets one lie in an obstacle.
pub(super) fn on_floor(point: DVec2, element: Element<'_>, world: &World, notes: &mut Notes) -> DVec2 {
    let local = (point - world.origin).as_vec2();
    if world.footing(local).is_some() {
        return point;
    }
    notes.add(element, "leads into an obstacle, so the nearest free spot is taken");
    let mut ranges = (0..15).map(|doubling| 2_f32.powi(doubling));
    let spot = ranges.find_map(|range| world.walls.nearest(local, range)).map(|wall| local - wall.offset_to(local));
    spot.and_then(|spot| world.footing(spot)).map_or(point, |spot| world.origin + spot.as_dvec2())
}

pub(super) struct Itinerary<'a> {
    world: &'a World,
    /// Each as TOML.
    pub goals: Vec<String>,
    /// Of the first goal, in m/s.
    pub speed: f64,
    /// How long the goals take in straight lines, and where they end.
    pub seconds: f64,
    end: DVec2,
    /// Whether that is where everyone is then, and not their middle or a guess.
    is_end_exact: bool,
}

impl<'a> Itinerary<'a> {
    pub fn new(sequence: Element<'_>, (start, is_exact): (DVec2, bool), world: &'a World) -> Result<Self, InputError> {
        let speed = sequence.children().find(|goal| !goal.is("idle")).map_or(Ok(USUAL_SPEED), speed_of)?;
        Ok(Self { world, goals: Vec::new(), speed, seconds: 0.0, end: start, is_end_exact: is_exact })
    }

    pub fn add(&mut self, goal: Element<'_>, notes: &mut Notes) -> Result<(), InputError> {
        let point_in = |name| if goal.is_random() { Ok(None) } else { goal.require(name)?.ground_point_or_random() };
        let target = match goal.name().to_lowercase().as_str() {
            "seekstatictarget" => point_in("targetLocation")?,
            "fleestatictarget" => {
                point_in("targetLocation")?.map(|threat| self.ahead(self.end - threat, goal, notes)).transpose()?
            }
            "flowstaticdirection" => {
                point_in("targetDirection")?.map(|direction| self.ahead(direction, goal, notes)).transpose()?
            }
            "seekaxisalignedboxregion" => {
                let [min, max] = goal.require("goalRegionBounds")?.ground_box()?;
                let (corners, speed) = (numbers([min.x, min.y, max.x, max.y]), speed_of(goal)?);
                self.goals.push(format!("{{ area = {corners}{} }}", self.pace(speed)));
                self.walk_to(self.end.clamp(min, max), speed);
                return Ok(());
            }
            "idle" => {
                self.goals.push(format!("{{ wait = {} }}", number(duration_of(goal)?)));
                self.seconds += duration_of(goal)?;
                return Ok(());
            }
            _ => {
                notes.add(goal, "is left out, as Throng has no goal like it");
                return Ok(());
            }
        };
        let (target, speed) = (target.map(|target| on_floor(target, goal, self.world, notes)), speed_of(goal)?);
        self.goals.push(format!("{{ at = {}{} }}", target.map_or("\"random\"".into(), numbers), self.pace(speed)));
        // A random point is about half the world away.
        self.walk_to(target.unwrap_or(self.end + 0.35 * self.world.bounds.size().as_dvec2()), speed);
        (self.end, self.is_end_exact) = (target.unwrap_or(self.world.origin), target.is_some());
        Ok(())
    }

    /// The key that a goal needs for its `speed`, if that is not the crowd's.
    fn pace(&self, speed: f64) -> String {
        if speed == self.speed { String::new() } else { format!(", speed = {}", number(speed)) }
    }

    fn walk_to(&mut self, target: DVec2, speed: f64) {
        self.seconds += self.end.distance(target) / speed.max(0.01);
        self.end = target;
    }

    /// Where walking in `direction` ends: when the goal's time is up, or just short of the edge of the world.
    fn ahead(&self, direction: DVec2, goal: Element<'_>, notes: &mut Notes) -> Result<DVec2, InputError> {
        if !self.is_end_exact {
            notes.add(goal, "leads to one point, as if everyone set out from the middle of where they may be");
        }
        let (direction, bounds) = (direction.normalize_or(DVec2::X), self.world.bounds);
        let edges = DVec2::select(direction.cmpge(DVec2::ZERO), bounds.max.as_dvec2(), bounds.min.as_dvec2());
        let room = ((self.world.origin + edges - self.end) / direction).abs().min_element() - ELBOW_ROOM;
        Ok(self.end + direction * room.clamp(0.0, speed_of(goal)? * duration_of(goal)?))
    }
}

fn speed_of(goal: Element<'_>) -> Result<f64, InputError> {
    goal.child("desiredSpeed").map_or(Ok(USUAL_SPEED), |speed| speed.number(0.0..=FASTEST))
}

fn duration_of(goal: Element<'_>) -> Result<f64, InputError> {
    Ok(goal.child("timeDuration").map_or(Ok(FOR_EVER), |duration| duration.number(0.0..=1e12))?.min(FOR_EVER))
}
