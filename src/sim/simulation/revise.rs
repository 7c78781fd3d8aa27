//! Takes an edited scenario into a run that is under way. People keep their ids, their places and their plans.

use super::Simulation;
use crate::sim::Command;
use crate::sim::doors::Doors;
use crate::sim::events::Effect;
use crate::sim::goals::place::PlaceId;
use crate::sim::grid::Grid;
use crate::sim::matching::{Matching, reversed};
use crate::sim::nav::{Navigator, Searches};
use crate::sim::roster::Roster;
use crate::sim::setup::Setup;
use crate::sim::sources::Newcomer;
use crate::sim::terrain::Terrain;
use std::sync::Arc;

impl Simulation {
    /// Starts again from `setup`, with the focus where it is.
    pub(crate) fn restart(&mut self, setup: Arc<Setup>) {
        let (drawing, focus) = (std::mem::take(&mut self.drawing), self.focus);
        let shift = (self.setup.world.origin - setup.world.origin).as_vec2();
        *self = Self { drawing, ..Self::new(setup) };
        self.commands.extend(focus.map(|focus| Command::focus(focus + shift)));
    }

    /// A run that has not begun starts again, and so does one with another seed or length of step. A loader
    /// `keeps_world` if nothing has changed that routes depend on.
    pub(crate) fn revise(&mut self, setup: Arc<Setup>, keeps_world: bool) {
        if self.clock.step == 0 || (setup.seed, setup.step) != (self.setup.seed, self.setup.step) {
            return self.restart(setup);
        }
        self.index();
        self.recall_minds();
        let regions = self.regions.take();
        let old = std::mem::replace(&mut self.setup, setup.clone());
        let matching = Matching::new(&old, &setup);
        let (old_roster, newcomers) = self.renumber(&matching);
        self.revise_tally(&matching);
        self.groups.renumber_exits(&matching.exits);
        let missed = self.timeline.revise([&old, &setup], &matching, self.clock.step);
        let shut_doors = self.doors_to_shut(&old, &matching);
        let solid = setup.world_with(setup.doors.iter().zip(&shut_doors).map(|(door, &is)| is && door.starts_shut));

        let without_goal = self.carry_over(&old, &old_roster, &matching, &solid);
        let starters = setup.take_starters();
        let radii = self.agents.bodies.iter().map(|body| body.radius).chain(setup.radii(&starters));
        let [smallest, largest] = Setup::radius_span(radii.clone());
        let wall_radii = Setup::size_classes(radii);
        if keeps_world
            && has_the_same_places(&old, &setup, &matching)
            && wall_radii.iter().all(|&it| self.navigator.has_class(it))
        {
            self.navigator.keep_for(setup.clone(), largest);
        } else {
            self.find_ways_anew(&old, &matching, &shut_doors, &wall_radii, largest);
        }
        self.common_radius = (smallest == largest).then_some(largest);
        for (body, journey) in self.agents.bodies.iter().zip(&mut self.agents.journeys) {
            journey.size_class = self.navigator.size_class(body.radius);
        }
        without_goal.into_iter().for_each(|(slot, goal)| self.planner().set_goal(slot, goal));

        let next_id = newcomers.last().map_or(self.sources.next_id(), |last| last.id + 1);
        self.sources.revise([&old, &setup], &matching, next_id, largest, self.clock);
        self.enrol_leaders();
        newcomers.into_iter().for_each(|newcomer| self.add(newcomer));
        self.preferred.clear();
        self.grid = Grid::new(setup.world.bounds);
        self.index();
        self.catch_up(&missed);
        self.revise_hazards(&matching);
        self.index();
        (self.fault, self.lodgings, self.refused_steps) = (None, None, 0);
        self.set_out();
        let mut registrar = std::mem::take(&mut self.registrar);
        registrar.revise(&setup.rules.catalogue, |id| self.slot_of(id).is_some());
        (self.registrar, self.regions) = (registrar, regions);
        self.found_regions(Some(&old));
    }

    /// One of the scenario's is there if its event would have set it off, and it still lasts.
    fn revise_hazards(&mut self, matching: &Matching) {
        self.outbreaks = std::mem::take(&mut self.outbreaks).without_the_scenarios(matching.shift);
        for event in &self.setup.events {
            for effect in &event.effects {
                if let &Effect::Hazard(hazard) = effect
                    && let Some(since) = self.timeline.last_time_of(event, &self.setup, self.clock.step)
                {
                    self.outbreaks.start(hazard, since, true);
                }
            }
        }
        self.face_hazards();
    }

    /// Gives the setup's people their ids, and returns the roster before, and those who are new.
    fn renumber(&mut self, matching: &Matching) -> (Roster, Vec<Newcomer>) {
        let (olds, mut unused) = (reversed(&matching.people, self.setup.people().count()), self.sources.next_id()..);
        let id = |old: &Option<usize>| old.map(|old| self.roster.id_of(old)).or_else(|| unused.next());
        let roster = Roster::new(olds.iter().filter_map(id));
        let new = self.setup.people().enumerate().filter(|&(number, _)| olds[number].is_none());
        let newcomers = new.map(|(number, (crowd, person))| {
            let mut newcomer = Newcomer { id: roster.id_of(number), crowd, person: *person };
            newcomer.person.tie = roster.translate(person.tie);
            newcomer
        });
        let newcomers = newcomers.collect();
        (std::mem::replace(&mut self.roster, roster), newcomers)
    }

    /// Those who left by an exit that is gone have still left.
    fn revise_tally(&mut self, matching: &Matching) {
        let before = std::mem::replace(&mut self.tally.left_by_exit, vec![0; self.setup.exits.len()]);
        for (count, exit) in before.into_iter().zip(&matching.exits) {
            *exit.map_or(&mut self.tally.vanished, |exit| &mut self.tally.left_by_exit[exit]) += count;
        }
    }

    /// A door stays as it is, unless the edit changed how it starts.
    fn doors_to_shut(&self, old: &Setup, matching: &Matching) -> Vec<bool> {
        let (were_shut, doors) = (Vec::from_iter(self.doors.are_shut()), &self.setup.doors);
        let doors = doors.iter().zip(reversed(&matching.doors, doors.len())).map(|(door, was)| {
            was.filter(|&was| old.doors[was].starts_shut == door.starts_shut)
                .map_or(door.starts_shut, |it| were_shut[it])
        });
        doors.collect()
    }

    fn find_ways_anew(&mut self, old: &Setup, matching: &Matching, shut_doors: &[bool], radii: &[f32], largest: f32) {
        let setup = self.setup.clone();
        self.doors = Doors::new(&setup.doors, setup.first_world.clone());
        shut_doors.iter().enumerate().for_each(|(door, &is_shut)| _ = self.doors.set(door, is_shut));
        let navigator = Navigator::new(setup.clone(), setup.world_with(shut_doors.iter().copied()), radii, largest);
        let were_shut = std::mem::replace(&mut self.navigator, navigator).shut_exits;
        for (was, is) in matching.exits.iter().enumerate().filter_map(|(was, is)| Some((was, (*is)?))) {
            if old.exits[was].starts_shut == setup.exits[is].starts_shut {
                self.navigator.set_exit(is, were_shut[was]);
            }
        }
        self.searches = Searches::new(setup.routing.pathfinder.build());
        Terrain::lay_layers(&mut self.navigator);
        self.terrain = Terrain::new(&self.navigator);
        for (journey, motion) in self.agents.journeys.iter_mut().zip(&self.agents.motions) {
            let plan = &mut self.plans[journey];
            plan.forget_way();
            if !journey.is_at_rest() {
                plan.start_over(journey, motion.position, self.clock);
            }
        }
    }
}

fn has_the_same_places(old: &Setup, new: &Setup, matching: &Matching) -> bool {
    let is_kept = |(number, place): (usize, &Option<PlaceId>)| {
        *place == Some(PlaceId(number as u32)) && old.places[number].is_common == new.places[number].is_common
    };
    old.places.len() == new.places.len() && matching.places.iter().enumerate().all(is_kept)
}
