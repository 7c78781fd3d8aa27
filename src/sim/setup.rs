//! Everything that a simulation starts from.

use super::controllers::cells::CellRule;
use super::controllers::user::USER;
use super::distribution::Distribution;
use super::doors::{Door, world_without};
use super::events::{Effect, Event, REACTION};
use super::goals::place::Place;
use super::nav::{Routing, SIZE_STEP, wall_radius};
use super::pace::Zones;
use super::plans::Tie;
use super::random::Purpose;
use super::region::Region;
use super::server::Rules;
use super::simd::InstructionSet;
use super::terrain::Surface;
use super::world::World;
use super::{AgentController, AgentId, Goal, ParameterValues, Random};
use crate::panics::lock;
use geo::MultiPolygon;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex};

/// At the start, or at any one time.
pub(crate) const MOST_AGENTS: u64 = 10_000_000;

pub(crate) struct Setup {
    pub seed: u64,
    /// Seconds.
    pub step: f64,
    pub duration: Option<f64>,
    /// With every door open, and with the doors as they start.
    pub world: Arc<World>,
    pub first_world: Arc<World>,
    pub exits: Vec<Exit>,
    pub doors: Vec<Door>,
    pub zones: Zones,
    pub surface: Surface,
    pub places: Vec<Place>,
    pub routing: Routing,
    pub rules: Rules,
    pub events: Vec<Event>,
    pub event_names: Vec<String>,
    /// Crowds with equal settings share one, and so share batches.
    pub controllers: Vec<Arc<dyn AgentController>>,
    pub controller_names: Vec<&'static str>,
    pub controller_values: Vec<ParameterValues>,
    pub cell_rules: Vec<Option<CellRule>>,
    /// Those that are there from the start, and then the sources.
    pub crowds: Vec<Crowd>,
    pub focus: Vec2,
    pub instruction_set: InstructionSet,
    /// For a rank, the crowds' people are here instead, until it has taken its own and dropped the rest.
    pub set_aside: Mutex<Option<Vec<Vec<Person>>>>,
}

/// Those who are there from the start, by crowd.
pub(crate) type Starters<'a> = Vec<Cow<'a, [Person]>>;

impl Setup {
    /// It then serves one simulation only.
    pub fn set_people_aside(&mut self) {
        self.set_aside = Some(self.crowds.iter_mut().map(|crowd| std::mem::take(&mut crowd.people)).collect()).into();
    }

    pub fn take_starters(&self) -> Starters<'_> {
        match lock(&self.set_aside).take() {
            Some(crowds) => crowds.into_iter().map(Cow::Owned).collect(),
            None => self.crowds.iter().map(|crowd| Cow::Borrowed(&crowd.people[..])).collect(),
        }
    }

    /// The least and the greatest of some `radii`.
    pub fn radius_span(radii: impl Iterator<Item = f32>) -> [f32; 2] {
        radii.fold([f32::MAX, 0.0], |[low, high], radius| [low.min(radius), high.max(radius)])
    }

    /// The radii of the size classes that bodies of these `radii` fall into.
    pub fn size_classes(radii: impl Iterator<Item = f32>) -> Vec<f32> {
        let mut classes = Vec::new();
        radii.map(wall_radius).for_each(|it| classes.extend((!classes.contains(&it)).then_some(it)));
        classes
    }

    /// Those of the `starters`, and some in every size class that a source can give.
    pub fn radii(&self, starters: &Starters<'_>) -> impl Iterator<Item = f32> + Clone {
        let to_come = self.crowds.iter().filter(|crowd| crowd.source.is_some()).flat_map(|crowd| {
            let [low, high] = crowd.radius.span().map(|radius| radius as f32);
            let between = std::iter::successors(Some(low), |radius| Some(radius + 0.5 * SIZE_STEP));
            between.take_while(move |&radius| radius < high).chain([high])
        });
        starters.iter().flat_map(|crowd| crowd.iter()).map(|person| person.radius).chain(to_come)
    }

    /// Whatever is set for this time or before is due after so many `steps`. It has a little over, against rounding.
    pub fn due_by(&self, steps: u32) -> f64 {
        (f64::from(steps) + 1e-6) * self.step
    }

    /// The floor, given whether each door is shut.
    pub fn world_with(&self, are_shut: impl Iterator<Item = bool>) -> Arc<World> {
        world_without(&self.world, self.doors.iter().zip(are_shut).filter_map(|(door, is)| is.then_some(door)))
    }

    /// The reaction time to an alarm that is sounded by its name: that of the scenario's first.
    pub fn reaction(&self) -> Distribution {
        let reaction = |it: &Effect| if let Effect::Alarm { reaction } = it { Some(reaction.clone()) } else { None };
        self.events.iter().flat_map(|event| &event.effects).find_map(reaction).unwrap_or(REACTION)
    }

    /// Everyone who is there from the start, with the number of their crowd.
    pub fn people(&self) -> impl Iterator<Item = (usize, &Person)> {
        self.crowds.iter().enumerate().flat_map(|(number, crowd)| crowd.people.iter().map(move |it| (number, it)))
    }

    /// Where each crowd is among [`Self::people`].
    pub fn spans(&self) -> Vec<Range<usize>> {
        spans(&self.crowds)
    }

    #[inline]
    pub fn cell_rule(&self, controller: u16) -> Option<CellRule> {
        *self.cell_rules.get(usize::from(controller))?
    }

    pub fn has_cells(&self) -> bool {
        self.cell_rules.iter().any(Option::is_some)
    }

    pub fn controller_name(&self, number: u16) -> &'static str {
        self.controller_names.get(usize::from(number)).unwrap_or(&USER)
    }

    pub fn has_levels(&self) -> bool {
        self.crowds.iter().any(|crowd| crowd.levels.len() > 1)
    }
}

/// Where each crowd's people are among those of all.
pub(crate) fn spans(crowds: &[Crowd]) -> Vec<Range<usize>> {
    crowds.iter().scan(0, |end, crowd| Some(std::mem::replace(end, *end + crowd.people.len())..*end)).collect()
}

#[derive(Clone)]
pub(crate) struct Exit {
    pub name: String,
    pub shape: MultiPolygon,
    pub starts_shut: bool,
}

pub(crate) struct Crowd {
    pub name: String,
    /// Nearest to the focus first.
    pub levels: Vec<Level>,
    pub goal: Arc<dyn Goal>,
    pub goal_in_words: String,
    pub radius: Distribution,
    pub speed: Distribution,
    pub family_size: Option<Distribution>,
    /// The ids of those whom its people follow, in turn.
    pub leaders: Range<AgentId>,
    /// Those who are there from the start, and how many they are even if they have been set aside.
    pub people: Vec<Person>,
    pub count: usize,
    /// Whether they are placed at random.
    pub is_spread: bool,
    pub source: Option<Source>,
}

/// The family that is being filled: the id of its first member, and how many are still to come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Household {
    first: AgentId,
    pub missing: u32,
}

impl Crowd {
    /// Its next member, who comes after `serial` others. A family shares one size and one speed.
    pub fn person(&self, seed: u64, id: AgentId, serial: u64, household: &mut Household) -> Person {
        /// A source's followers come and go, so their ranks start again after this many.
        const RANKS: u64 = 256;
        let draw = |distribution: &Distribution, key, turn| {
            distribution.draw(&mut Random::new(seed, Purpose::Body, key, turn))
        };
        let (mut tie, mut key, leaders) = (Tie::Alone, id, self.leaders.len() as u64);
        if let Some(size) = &self.family_size {
            if household.missing == 0 {
                *household = Household { first: id, missing: draw(size, id, 2).round() as u32 };
            }
            household.missing -= 1;
            (tie, key) = (Tie::Family(household.first), household.first);
        } else if let Some(round) = serial.checked_div(leaders) {
            let rank = if self.source.is_some() { round % RANKS } else { round.min(u16::MAX.into()) } as u16;
            tie = Tie::Follower { leader: self.leaders.start + (serial % leaders) as u32, rank };
        }
        let (radius, speed) = (draw(&self.radius, key, 0) as f32, draw(&self.speed, key, 1) as f32);
        Person { position: Vec2::ZERO, radius, speed, tie }
    }
}

#[derive(Clone)]
pub(crate) struct Level {
    /// Its place in [`Setup::controllers`], and its name in the registry.
    pub controller: u16,
    pub name: &'static str,
    /// How far from the focus it reaches, in metres.
    pub within: f32,
}

pub(crate) struct Source {
    pub region: Region,
    /// People a second.
    pub rate: f64,
    /// The time of the first, in seconds.
    pub from: f64,
    /// How many it adds in all, unless it goes on for ever.
    pub total: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Person {
    pub position: Vec2,
    pub radius: f32,
    pub speed: f32,
    pub tie: Tie,
}
