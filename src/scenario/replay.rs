//! The `[replay]` table: a scenario that plays a recording or a trajectory file, in place of running.

use super::bundle::Unbundled;
use super::field::Field;
use super::tree::{Node, Value};
use super::{Scenario, ScenarioLoader};
use crate::input::{InputError, has_extension};
use crate::net::Link;
use crate::record::Recording;
use crate::record::container::is_container;
use crate::record::trajectories::{self, Columns, Reading, Tracks, TracksWithExits, Trajectories, UNITS};
use crate::sim::story::{Footage, Journal, Reel};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A recording has its own world and crowds. The scenario that plays it starts with a copy of these tables of it,
const SHOWING: [&str; 3] = ["camera", "film", "measure"];
/// and may change what it says in these.
const LAID_OVER: [&str; 3] = ["render", "server", "duration"];
/// Without these, a recording plays in a program that lacks a controller or an avatar of its own.
const PLAIN: [&str; 7] =
    ["routing", "terrain", "render", "avatar", "server.partitioner", "crowd.*.avatar", "source.*.avatar"];
/// Round trajectories that come with no walls, in metres.
const MARGIN: f32 = 1.5;
/// With more of the tracks than this outside the walls, the two probably do not belong together.
const STRAY_SHARE: f64 = 0.2;

#[derive(Clone)]
pub(crate) enum Source {
    Recording(Arc<Recording>),
    Tracks(Arc<Tracks>),
    /// A run that goes on elsewhere. No file can name one.
    Server(Arc<Link>),
}

#[derive(Clone)]
pub(crate) struct Replay {
    pub path: PathBuf,
    pub source: Source,
    pub footage: Arc<Footage>,
    /// Without any, its floor is a rectangle that only stands in for one.
    pub has_walls: bool,
    /// Those of a recording.
    stages: Vec<Arc<Scenario>>,
}

impl Scenario {
    /// As it was at a stage of its recording.
    pub(crate) fn at_stage(&self, stage: usize) -> Self {
        let own = self.replay.as_ref().and_then(|replay| replay.stages.get(stage));
        let mut scenario = own.map_or_else(|| self.clone(), |own| self.in_the_world_of(own));
        scenario.scenery.camera = self.scenery.camera;
        if scenario.setup.world.origin != self.setup.world.origin {
            scenario.gauges.clear();
        }
        scenario
    }
}

/// A file as it has been read, which edits to the scenario need not do again.
pub(super) struct Opened {
    path: PathBuf,
    source: Source,
    walls: Option<String>,
    notes: Vec<String>,
    unbundled: Option<Unbundled>,
    /// With what was laid over its scenarios.
    staged: Option<(Vec<Option<Node>>, Replay)>,
}

pub(super) fn is_footage(path: &Path) -> bool {
    has_extension(path, "throng") || trajectories::is_trajectory_file(path) || is_container(path)
}

impl Opened {
    pub fn new(table: &Field<'_>, folder: &Path) -> Result<Self, InputError> {
        let file = table.table(&["file", "unit", "fps", "columns"])?.get("file").ok_or_else(|| {
            match table.is_in_the_file() {
                true => table.error("needs `file`, such as \"run.throng\""),
                false => table.error("is for trajectory files, and so are --unit, --input-fps and --columns"),
            }
        })?;
        let path = file.path(folder)?;
        if has_extension(&path, "throng") || is_container(&path) {
            table.table(&["file"])?;
            let recording = Recording::open(&path)?;
            let cut = format!("its run was cut short; it plays up to {:.2} s", recording.tempo().end());
            let (notes, unbundled) = (
                Vec::from_iter((!recording.is_whole).then_some(cut)),
                Some(Unbundled::new(&recording.provenance, &path)?),
            );
            return Ok(Self {
                source: Source::Recording(recording.into()),
                walls: None,
                staged: None,
                path,
                notes,
                unbundled,
            });
        }
        let Trajectories { tracks, walls, notes } = trajectories::read(&path, &read_reading(table)?)?;
        Ok(Self { source: Source::Tracks(tracks.into()), unbundled: None, staged: None, path, walls, notes })
    }

    pub fn of_server(link: Arc<Link>) -> Result<Self, InputError> {
        let path = PathBuf::from(&link.address);
        let mut unbundled = Unbundled::new(&link.provenance, &path)?;
        unbundled.stages.iter_mut().for_each(thin_out);
        let (source, unbundled) = (Source::Server(link), Some(unbundled));
        Ok(Self { path, source, walls: None, notes: Vec::new(), unbundled, staged: None })
    }

    /// The tables that the scenario of a bare file starts with.
    pub fn usual_tables(&self) -> String {
        let Some(last) = self.unbundled.as_ref().and_then(|it| it.stages.last()) else {
            return "[[crowd]]\nname = \"people\"\ncount = 0\n".into();
        };
        let tables = SHOWING.iter().filter_map(|&key| Some((key.into(), last.get(key)?.clone())));
        Node::set_to(Value::Table(tables.collect())).to_text()
    }

    /// For trajectories, the scenario's `tree` with a floor and a crowd if it has none.
    pub fn completed(&self, tree: &Node) -> Option<Node> {
        let Source::Tracks(tracks) = &self.source else { return None };
        let (mut tree, bounds) = (tree.clone(), tracks.bounds.grown(MARGIN));
        if !has_floor(&tree) {
            let [min, max] = [bounds.min, bounds.max].map(|corner| tracks.origin + corner.as_dvec2());
            let rectangle = || Node::typed(&format!("{:?}", [min.x, min.y, max.x, max.y]));
            let floor = self.walls.clone().map_or_else(rectangle, |walls| Node::set_to(Value::Text(walls)));
            tree.set(&["world", "walkable"], &floor).ok()?;
            if self.walls.is_none() {
                tree.set(&["world", "wall_height"], &Node::typed("0")).ok()?;
            }
        }
        if tree.get("crowd").is_none() {
            tree.set(&["crowd"], &Node::typed("{ name = 'people', count = 0 }")).ok()?;
        }
        Some(tree)
    }

    /// Gives trajectories the world of a scenario, which `has_floor` of its own or not.
    pub fn play_in(&self, scenario: &mut Scenario, has_floor: bool) {
        let Source::Tracks(tracks) = &self.source else { return };
        let (world, mut notes) = (&scenario.setup.world, self.notes.clone());
        let shift = (tracks.origin - world.origin).as_vec2();
        let outside = tracks.some_positions().filter(|&at| !world.contains(at + shift)).count();
        if outside as f64 > STRAY_SHARE * tracks.some_positions().count() as f64 {
            notes.push(format!("{outside} of its tracks lie outside the walls; are both in the same unit and place?"));
        }
        let has_walls = has_floor || self.walls.is_some();
        notes.extend((!has_walls).then(|| "it has no walls; --world PLAN gives it some".into()));
        let reel = Arc::new(TracksWithExits::new(tracks.clone(), &scenario.setup));
        let footage = Footage { reel, setups: vec![scenario.setup.clone()], journal: None }.into();
        scenario.warnings.extend(notes.iter().map(|note| format!("{}: {note}", self.path.display())));
        scenario.replay = Some(Replay {
            path: self.path.clone(),
            source: self.source.clone(),
            footage,
            has_walls,
            stages: Vec::new(),
        });
    }

    /// The last scenario of a recording, with what `root` lays over it.
    pub fn recorded(&mut self, root: &Field<'_>, tree: &Node, loader: &ScenarioLoader) -> Result<Scenario, InputError> {
        let is_allowed =
            |key: &&str| SHOWING.contains(key) || LAID_OVER.contains(key) || matches!(*key, "replay" | "format");
        if let Some((_, field)) = root.entries().find(|(key, _)| !is_allowed(key)) {
            return Err(field.error("cannot be changed in a recording, which plays as it was run"));
        }
        let changes = Vec::from_iter(LAID_OVER.map(|key| tree.get(key).cloned()));
        let replay = match self.staged.take().filter(|(before, _)| *before == changes) {
            Some((_, replay)) => replay,
            None => self.stage(tree, loader)?,
        };
        let last = Scenario::clone(&replay.stages[replay.stages.len() - 1]);
        let warnings = self.notes.iter().map(|note| format!("{}: {note}", self.path.display())).collect();
        self.staged = Some((changes, replay.clone()));
        Ok(Scenario { replay: Some(replay), scripts: Vec::new(), warnings, ..last })
    }

    fn stage(&mut self, tree: &Node, loader: &ScenarioLoader) -> Result<Replay, InputError> {
        let (reel, recording, unbundled): (Arc<dyn Reel>, _, _) = match (&self.source, &self.unbundled) {
            (Source::Recording(recording), Some(unbundled)) => (recording.clone(), Some(recording), unbundled),
            (Source::Server(link), Some(unbundled)) => (link.clone(), None, unbundled),
            _ => unreachable!("trajectories have a scenario of their own"),
        };
        let laid_over = |mut loader: ScenarioLoader| {
            for (key, node) in LAID_OVER.iter().filter_map(|&key| Some((key, tree.get(key)?))) {
                let settings = match &node.value {
                    Value::Table(entries) => {
                        Vec::from_iter(entries.iter().map(|(name, it)| (format!("{key}.{name}"), it)))
                    }
                    _ => vec![(key.into(), node)],
                };
                loader =
                    settings.iter().fold(loader, |loader, (key, it)| loader.set(key, &it.value.to_toml().to_string()));
            }
            loader
        };
        let (stages, can_be_rerun) = match unbundled.read(&laid_over(loader.without_changes()), &self.path) {
            Ok(stages) => (stages, true),
            Err(error) => {
                let is_in_all = |key: &&&str| {
                    unbundled.stages.iter().all(|it| key.split('.').next().and_then(|key| it.get(key)).is_some())
                };
                let plain = loader.without_changes().controller("wander");
                let plain = PLAIN.iter().filter(is_in_all).fold(plain, |loader, key| loader.set(key, ""));
                let stages = unbundled.read(&laid_over(plain), &self.path).map_err(|_| error.clone())?;
                self.notes.push(format!("it plays with the usual looks, and cannot be run again: {}", error.cause()));
                (stages, false)
            }
        };
        let setups = Vec::from_iter(stages.iter().map(|stage| stage.setup.clone()));
        let journal = recording.filter(|_| can_be_rerun).map(|recording| Journal {
            setups: setups.clone(),
            inputs: recording.provenance.inputs.clone(),
            steps: recording.mark.steps,
        });
        let footage = Footage { reel, setups, journal }.into();
        Ok(Replay { path: self.path.clone(), source: self.source.clone(), footage, has_walls: true, stages })
    }
}

/// A server sends its people, so placing them here would only take time. One of each crowd stays, for others to follow.
fn thin_out(scenario: &mut Node) {
    for crowd in scenario.items_of_mut("crowd") {
        if crowd.get("count").is_some_and(|count| count.number() != Some(0.0)) {
            drop(crowd.set(&["count"], &Node::typed("1")));
        }
    }
}

pub(super) fn has_floor(tree: &Node) -> bool {
    tree.get("room").is_some()
        || tree.get("world").is_some_and(|world| super::plan::SOURCES.iter().any(|it| world.get(it).is_some()))
}

fn read_reading(table: &Field<'_>) -> Result<Reading, InputError> {
    let columns = |field: &Field<'_>| {
        let names = field.one_or_more().iter().map(|name| name.text()).collect::<Result<Vec<_>, _>>()?;
        let columns =
            Columns::named(names.iter().flat_map(|names| names.split([',', ';', ' '])).filter(|it| !it.is_empty()));
        columns.ok_or_else(|| {
            field.must_be("names in order, with id, frame or time, x and y among them, as in id,frame,x,y,z")
        })
    };
    Ok(Reading {
        unit: table.optional("unit", |unit| unit.choice_of("unit", &UNITS))?,
        frame_rate: table.optional("fps", |rate| rate.number(0.001..=10_000.0, "frames a second"))?,
        columns: table.optional("columns", columns)?,
    })
}
