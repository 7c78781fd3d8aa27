//! From a scenario's tree to a [`Scenario`]: which tables are read, and in what order.

use super::code::{self, Code};
use super::crowds::{CrowdReader, Population};
use super::events::{self, Events};
use super::field::{Field, Source};
use super::ground::{self, Ground};
use super::import::Origin;
use super::places::Places;
use super::plan::Plan;
use super::replay::{self, Opened};
use super::tree::Node;
use super::{Scenario, ScenarioLoader};
use super::{avatars, backdrop, direction, fittings, measures, objects, rendering, routing, schemes, server, terrain};
use crate::input::InputError;
use crate::script::ScriptFile;
use crate::sim::controllers::cells::CellRule;
use crate::sim::setup::{Crowd, Setup};
use glam::Vec2;
use std::path::Path;
use std::sync::Arc;

const FORMAT: u64 = 1;
const DEFAULT_SEED: u64 = 1;
const DEFAULT_STEP: f64 = 0.05; // s
pub(super) const KEYS: [&str; 29] = [
    "format",
    "seed",
    "step",
    "duration",
    "focus",
    "world",
    "room",
    "wall",
    "obstacle",
    "door",
    "zone",
    "exit",
    "crowd",
    "source",
    "event",
    "routing",
    "server",
    "camera",
    "avatar",
    "render",
    "backdrop",
    "code",
    "object",
    "action",
    "terrain",
    "preference",
    "replay",
    "film",
    "measure",
];

/// The slow parts of reading, each of which needs those before it. Reading makes the ones that are missing.
#[derive(Default)]
pub(super) struct Stages {
    pub footage: Option<Opened>,
    pub plan: Option<Plan>,
    pub ground: Option<Ground>,
    pub population: Option<(Arc<Setup>, Vec<Arc<ScriptFile>>)>,
}

impl ScenarioLoader {
    /// Text that stands for a file of another format comes with its plan, and with where each table came from.
    pub(super) fn read(
        &self,
        text: &str,
        path: &Path,
        imported: Option<(Plan, &[Origin])>,
    ) -> Result<Scenario, InputError> {
        let ((plan, origins), file) = (imported.unzip(), path.display().to_string());
        let tree = self.changed(Node::parse(text, &file)?, &file)?;
        self.read_tree(text, &tree, path, origins.unwrap_or_default(), &mut Stages { plan, ..Stages::default() })
    }

    pub(super) fn read_tree(
        &self,
        text: &str,
        tree: &Node,
        path: &Path,
        origins: &[Origin],
        stages: &mut Stages,
    ) -> Result<Scenario, InputError> {
        let source = Source { file: &path.display().to_string(), text, origins };
        let root = Field::root(&source, tree);
        // A newer file is told by its format, not by the first key that is new.
        if let Some(format) = root.get("format").filter(|format| format.whole_number(1..=FORMAT).is_err()) {
            return Err(format.must_be(format!("{FORMAT}, the newest format that this version of Throng reads")));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut scenario = match root.table(&KEYS)?.get("replay") {
            Some(table) => {
                let mut opened = stages.footage.take().map_or_else(|| Opened::new(&table, folder), Ok)?;
                let scenario = self.read_replay(&source, tree, folder, &mut opened, stages);
                stages.footage = Some(opened);
                scenario?
            }
            None => self.read_world(&source, tree, folder, stages)?,
        };
        let origin = scenario.setup.world.origin;
        scenario.scenery.camera = direction::read_camera(&root, origin)?;
        scenario.gauges = measures::read(&root, origin)?;
        scenario.direction = direction::read(&root, origin, &scenario.gauges)?;
        (scenario.name, scenario.text) = (path.file_stem().unwrap_or_default().to_string_lossy().into(), text.into());
        Ok(scenario)
    }

    fn read_replay(
        &self,
        source: &Source<'_>,
        tree: &Node,
        folder: &Path,
        opened: &mut Opened,
        stages: &mut Stages,
    ) -> Result<Scenario, InputError> {
        if let Some(name) = &self.controller {
            return Err(InputError::new(
                source.file,
                format!("its people have walked already, so `{name}` cannot steer them"),
            ));
        }
        let Some(completed) = opened.completed(tree) else {
            return opened.recorded(&Field::root(source, tree), tree, self);
        };
        let mut scenario = self.read_world(source, &completed, folder, stages)?;
        opened.play_in(&mut scenario, replay::has_floor(tree));
        Ok(scenario)
    }

    /// All but how it is filmed and measured.
    fn read_world(
        &self,
        source: &Source<'_>,
        tree: &Node,
        folder: &Path,
        stages: &mut Stages,
    ) -> Result<Scenario, InputError> {
        let root = Field::root(source, tree);
        let code = code::read(&root)?;
        let ground = match &mut stages.ground {
            Some(ground) => ground,
            none => none.insert(ground::read(&root, folder, read_seed(&root)?, &mut stages.plan, self.takes_drafts)?),
        };
        let (setup, scripts) = match &mut stages.population {
            Some(population) => population,
            none => none.insert(self.populate(&root, ground, folder, &code)?),
        };
        if setup.crowds.is_empty() && !self.takes_drafts {
            return Err(root.error("needs `crowd`, such as a [[crowd]] table with count = 100, or a [[source]]"));
        }
        let casting = avatars::read(&root, self.known(), folder)?;
        Ok(Scenario {
            name: String::new(),
            scenery: ground.scenery.clone(),
            rendering: rendering::read(&root, folder, &setup.crowds, &casting, code)?,
            backdrop: root.optional("backdrop", |table| backdrop::read(table, folder))?,
            setup: setup.clone(),
            scripts: scripts.clone(),
            casting,
            text: "".into(),
            tree: tree.clone().into(),
            gauges: Vec::new(),
            direction: Default::default(),
            replay: None,
            files: None,
            warnings: ground.warnings.iter().cloned().chain(terrain::warning(setup, source.file)).collect(),
        })
    }

    fn populate(
        &self,
        root: &Field<'_>,
        Ground { world, first_world, scenery, exits, doors, .. }: &Ground,
        folder: &Path,
        code: &Code,
    ) -> Result<(Arc<Setup>, Vec<Arc<ScriptFile>>), InputError> {
        let seed = read_seed(root)?;
        let step = root.optional("step", |step| step.number(0.001..=1.0, "s"))?.unwrap_or(DEFAULT_STEP);
        let camera = direction::read_camera(root, world.origin)?;
        let focus = root.optional("focus", |focus| Ok((focus.point()? - world.origin).as_vec2()))?;
        let Events { events, names } = events::read(root, world, exits, doors)?;
        let places = Places::new(world, exits);
        let crowd_reader =
            CrowdReader { first_world, places, events: names.iter().map(String::as_str).collect(), seed };
        let Population { crowds, controllers, places } = crowd_reader.read(root, self.known(), folder, code)?;
        let rules =
            server::read(root, self.known(), self.ranks, schemes::read(root, objects::read(root, world, seed)?)?)?;
        let cell_rules = Vec::from_iter(controllers.built.iter().map(|controller| CellRule::of(&**controller)));
        let is_on_cells =
            |crowd: &&Crowd| crowd.levels.iter().any(|it| cell_rules[usize::from(it.controller)].is_some());
        let widest = crowds.iter().filter(is_on_cells).map(|crowd| crowd.radius.span()[1]).reduce(f64::max);
        let mut setup = Setup {
            seed,
            step,
            duration: root.optional("duration", Field::seconds)?,
            zones: fittings::read_zones(root, world)?,
            routing: routing::read(root, self.known(), step, scenery.cell)?,
            surface: terrain::read(root, self.known(), world, step, (widest, rules.clearance()))?,
            rules,
            focus: focus.or(camera.map(|camera| camera.at.truncate())).unwrap_or(Vec2::ZERO),
            instruction_set: self.chosen_instruction_set()?,
            world: world.clone(),
            first_world: first_world.clone(),
            exits: exits.clone(),
            doors: doors.clone(),
            places,
            events,
            event_names: names,
            controllers: controllers.built,
            controller_names: controllers.names,
            controller_values: controllers.values,
            set_aside: Default::default(),
            cell_rules,
            crowds,
        };
        self.ranks.inspect(|_| setup.set_people_aside());
        Ok((Arc::new(setup), controllers.scripts))
    }
}

pub(super) fn read_seed(root: &Field<'_>) -> Result<u64, InputError> {
    Ok(root.optional("seed", |seed| seed.whole_number(0..=i64::MAX as u64))?.unwrap_or(DEFAULT_SEED))
}
