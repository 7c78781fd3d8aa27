//! The open scenario as panels and tools see it: its revision, its run, the camera and what is selected.

mod code;
mod errand;
mod gauging;
mod pilot;
mod playback;
mod rig;
mod selection;
mod shoot;

pub(super) use code::Source;
pub(super) use rig::{Mode, Rig};
pub(super) use selection::Selection;
pub(super) use shoot::Shoot;

use super::painter::{Figures, Painter, Slot};
use super::tuner::Tuner;
use crate::Registry;
use crate::avatar::Cast;
use crate::editor::{Change, Edit, Key, Order, Revision};
use crate::render::Camera;
use crate::scenario::Scenario;
use crate::sim::setup::Setup;
use crate::sim::{AgentId, LiveSimulation, Moment, Overlay};
use errand::Errand;
use gauging::Gauging;
use glam::{DVec2, Vec2, Vec3};
use pilot::Pilot;
use playback::Playback;
use std::collections::HashMap;
use std::sync::Arc;

/// What is laid over the scene. It is no part of the scenario.
#[derive(Clone, Default)]
pub(super) struct Aids {
    pub overlays: Vec<Overlay>,
    /// The kind of level whose thresholds are drawn on the ground.
    pub rings: Option<LevelKind>,
    /// The camera that culls and picks levels, while another looks.
    pub frozen: Option<Camera>,
    /// Whether every partitioner is scored, and not only the one in use.
    pub scores_rivals: bool,
}

impl Aids {
    pub fn show(&mut self, overlay: Overlay, is_on: bool) {
        self.overlays.retain(|&other| other != overlay);
        self.overlays.extend(is_on.then_some(overlay));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum LevelKind {
    Representation,
    Animation,
    Simulation,
}

pub(super) struct Desk {
    /// The newest, which panels show.
    pub latest: Arc<Revision>,
    /// The one that `moment` is of. Those after it wait for the simulation to take them up.
    pub shown: Arc<Revision>,
    /// The same, but for a replay with its last world where `shown` has that of the frame.
    accepted: Arc<Revision>,
    awaited: Vec<Arc<Revision>>,
    /// Those that the run has been through, and perhaps some more.
    stages: Vec<Arc<Scenario>>,
    pub gauging: Gauging,
    pub shoot: Shoot,
    pub errand: Option<Errand>,
    /// One that a tool or a panel wants open.
    pub wanted_pane: Option<super::layout::Pane>,
    pub registry: Registry,
    pub simulation: LiveSimulation,
    pub moment: Moment,
    pub playback: Playback,
    pub painter: Painter,
    pub figures: Option<Arc<Figures>>,
    pub tuner: Tuner,
    pub rig: Rig,
    pub pilot: Pilot,
    pub aids: Aids,
    pub selection: Selection,
    /// What has been typed in the Code panel and is not in use, by name.
    pub drafts: HashMap<String, String>,
    /// The numbers of the crowd and the avatar that panels are about.
    pub crowd: usize,
    pub avatar: usize,
    /// Why the last order was refused, if it was.
    pub refusal: Option<String>,
    /// For the session, at the end of the frame.
    pub orders: Vec<Order>,
    /// Whether the session has orders still to carry out.
    pub is_busy: bool,
    /// Counts presses of keys and buttons.
    gesture: u64,
}

impl Desk {
    pub fn new(revision: Arc<Revision>, simulation: LiveSimulation, registry: Registry, painter: Painter) -> Self {
        let moment = simulation.now();
        let mut aids = Aids::default();
        aids.show(Overlay::Regions, has_regions(&revision) || moment.snapshot.territories.is_some());
        let mut desk = Self {
            stages: vec![revision.scenario.clone()],
            accepted: revision.clone(),
            gauging: Gauging::default(),
            shoot: Shoot::default(),
            errand: None,
            wanted_pane: revision.scenario.is_attached().then_some(super::layout::Pane::Servers),
            playback: Playback::new(&simulation, revision.has_floor()),
            rig: Rig::new(&revision, &moment.snapshot),
            pilot: Pilot::new(&revision.scenario.setup),
            tuner: Tuner::new(painter.is_software),
            latest: revision.clone(),
            shown: revision,
            awaited: Vec::new(),
            figures: None,
            drafts: HashMap::new(),
            selection: Selection::default(),
            crowd: 0,
            avatar: 0,
            refusal: None,
            orders: Vec::new(),
            is_busy: false,
            gesture: 0,
            aids,
            registry,
            simulation,
            moment,
            painter,
        };
        desk.show(desk.accepted.clone(), desk.moment.snapshot.stage);
        desk
    }

    pub fn is_replay(&self) -> bool {
        self.latest.scenario.replay.is_some()
    }

    /// Such a replay is of a run that goes on elsewhere, and has neither past nor future.
    pub fn is_attached(&self) -> bool {
        self.latest.scenario.is_attached()
    }

    /// Asks for a change, which one Undo takes back.
    pub fn change(&mut self, label: impl Into<String>, edits: impl IntoIterator<Item = Edit>) {
        self.orders.push(Order::Change(Change::new(label, edits)));
    }

    /// The same, but all that come of one press of a button or a key count as one.
    pub fn adjust(&mut self, label: impl Into<String>, edits: impl IntoIterator<Item = Edit>) {
        self.orders.push(Order::Change(Change { gesture: Some(self.gesture), ..Change::new(label, edits) }));
    }

    pub fn revise(&mut self, revision: Arc<Revision>) {
        match &revision.scenario.replay {
            Some(replay) => self.simulation.reload(replay.footage.clone()),
            None => self.simulation.revise(setups_of(&revision).cloned().collect()),
        }
        // A setup that nothing else holds is in no journal.
        let setup = &revision.scenario.setup;
        self.stages.retain(|it| {
            !Arc::ptr_eq(&it.setup, setup) && (Arc::strong_count(it) > 1 || Arc::strong_count(&it.setup) > 1)
        });
        self.stages.push(revision.scenario.clone());
        let places = |it: &Revision| Vec::from_iter(it.things.iter().map(|thing| thing.key.clone()));
        // Tables are known by their places, which mean others once one has gone.
        if !self.selection.things.is_empty() && places(&revision) != places(&self.latest) {
            self.selection.things.clear();
        }
        if has_regions(&revision) != has_regions(&self.latest) {
            self.aids.show(Overlay::Regions, has_regions(&revision));
        }
        self.crowd = self.crowd.min(revision.scenario.setup.crowds.len().saturating_sub(1));
        self.avatar = self.avatar.min(revision.cast.avatars.len() - 1);
        self.awaited.push(revision.clone());
        self.latest = revision;
    }

    /// Whether the simulation has yet to take up an edit.
    pub fn is_behind(&self) -> bool {
        !self.awaited.is_empty()
    }

    pub fn start_frame(&mut self, context: &egui::Context) {
        let is_press = |event: &egui::Event| {
            matches!(event, egui::Event::PointerButton { pressed: true, .. } | egui::Event::Key { repeat: false, .. })
        };
        self.gesture += u64::from(context.input(|input| input.events.iter().any(is_press)));
        self.take_moment();
        self.playback.let_the_last_fall(&mut self.moment, context);
        self.keep_measuring(context);
        self.painter.take_news();
        let figures = self.painter.output(Slot::Main).figures.clone();
        if let Some(new) = figures.filter(|new| self.figures.as_ref().is_none_or(|old| !Arc::ptr_eq(old, new))) {
            let twin = self.painter.output(Slot::Twin).figures.as_ref().filter(|_| self.shown.twin.is_some());
            self.tuner.note(new.job.framing.reach, new.cost + twin.map(|twin| twin.cost).unwrap_or_default());
            self.figures = Some(new);
        }
    }

    /// A moment is taken only together with the revision that it is of.
    fn take_moment(&mut self) {
        let moment = self.simulation.now();
        let fits = |revision: &Arc<Revision>| {
            let running = [&moment].into_iter().chain(moment.twin.as_deref()).map(|it| &it.insight.setup);
            running.map(Arc::as_ptr).eq(setups_of(revision).map(Arc::as_ptr))
        };
        let taken = self.awaited.iter().rposition(fits).and_then(|last| self.awaited.drain(..=last).next_back());
        let is_restaged = self.is_replay() && moment.snapshot.stage != self.moment.snapshot.stage;
        if taken.is_some() || is_restaged && fits(&self.accepted) {
            self.show(taken.unwrap_or_else(|| self.accepted.clone()), moment.snapshot.stage);
        }
        if fits(&self.accepted) {
            self.selection.carry_over(&self.moment, &moment);
            self.moment = moment;
        }
    }

    /// A replay is shown in the world of one of its stages.
    fn show(&mut self, revision: Arc<Revision>, stage: usize) {
        let (origin, is_earlier) =
            (self.origin(), revision.scenario.replay.as_ref().is_some_and(|it| stage + 1 < it.footage.setups.len()));
        (self.shown, self.accepted) = (revision.clone(), revision);
        if is_earlier {
            let scenario = Arc::new(self.accepted.scenario.at_stage(stage));
            let cast = Cast::reload(&scenario.casting, &self.accepted.cast.avatars, &|_| {}).unwrap_or_else(|_| {
                let Cast { avatars, mixes } = &*self.accepted.cast;
                Cast {
                    avatars: avatars.clone(),
                    mixes: mixes.iter().cycle().take(scenario.setup.crowds.len()).cloned().collect(),
                }
            });
            self.shown = Revision { scenario, cast: cast.into(), ..Revision::clone(&self.accepted) }.into();
        }
        let shift = (origin - self.origin()).as_vec2().extend(0.0);
        [&mut self.rig.camera].into_iter().chain(&mut self.aids.frozen).for_each(|camera| camera.target += shift);
    }

    pub fn setup(&self) -> &Setup {
        &self.shown.scenario.setup
    }

    pub fn origin(&self) -> DVec2 {
        self.setup().world.origin
    }

    /// From the scenario's coordinates to the engine's.
    pub fn local(&self, point: DVec2) -> Vec2 {
        (point - self.origin()).as_vec2()
    }

    /// Where someone is now, if they are still there.
    pub fn feet_of(&self, id: AgentId) -> Option<Vec3> {
        Some(self.moment.snapshot.position_at(self.moment.snapshot.index_of(id)?, self.moment.time))
    }

    /// The table of the crowd that panels are about, if there is any crowd.
    pub fn crowd_key(&self) -> Option<Key> {
        (self.crowd < self.latest.scenario.setup.crowds.len()).then(|| self.latest.crowd_key(self.crowd))
    }

    /// Starts the run again, which numbers everyone anew.
    pub fn reset(&mut self) {
        self.simulation.reset();
        self.selection.people.clear();
        self.pilot = Pilot::new(&self.latest.scenario.setup);
        (self.rig.focus, self.playback.preview) = (None, None);
    }
}

/// What a run is called beside its twin.
pub(super) fn controllers_of(setup: &Setup) -> String {
    let mut names = setup.controller_names.clone();
    names.dedup();
    names.join(", ")
}

fn has_regions(revision: &Revision) -> bool {
    revision.scenario.setup.rules.partitioning.is_some()
}

fn setups_of(revision: &Revision) -> impl Iterator<Item = &Arc<Setup>> {
    [&revision.scenario].into_iter().chain(revision.twin.iter().map(|(_, twin)| twin)).map(|it| &it.setup)
}
