//! From a name, a file or text to a [`Scenario`].

use super::code::{self, Code};
use super::crowds::{CrowdReader, Population};
use super::events::{self, Events};
use super::field::{Field, Source};
use super::ground::{self, Ground};
use super::import::Origin;
use super::places::Places;
use super::plan::Plan;
use super::replay::{self, Opened};
use super::scenery::Viewpoint;
use super::tree::{Node, Value};
use super::{
    Scenario, avatars, backdrop, direction, fittings, measures, objects, rendering, routing, schemes, server, terrain,
};
use crate::Registry;
use crate::input::InputError;
use crate::script::ScriptFile;
use crate::sim::controllers::cells::CellRule;
use crate::sim::setup::{Crowd, Setup};
use crate::sim::simd::InstructionSet;
use glam::Vec2;
use std::path::Path;
use std::sync::Arc;

const FORMAT: u64 = 1;
const DEFAULT_SEED: u64 = 1;
const DEFAULT_STEP: f64 = 0.05; // s
/// Short enough that the count of the shortest steps fits in 32 bits, in seconds.
pub(crate) const LONGEST_DURATION: f64 = 4_000_000.0;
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

/// Reads scenarios, with changes laid over them.
#[derive(Clone, Default)]
pub struct ScenarioLoader {
    registry: Registry,
    controller: Option<String>,
    settings: Vec<(String, String)>,
    instruction_set: Option<String>,
    /// Whether a scenario may lack a crowd and a floor.
    takes_drafts: bool,
    /// How many the run will have, if it is more than one. Each needs a region.
    ranks: Option<usize>,
}

impl ScenarioLoader {
    /// A loader that knows Throng's own controllers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes controllers, representations and all else that has a name from `registry`.
    #[must_use]
    pub fn registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Gives every crowd this controller, or this `.lua` file. One that has it already keeps its parameters.
    #[must_use]
    pub fn controller(self, name: &str) -> Self {
        Self { controller: Some(name.into()), ..self }
    }

    /// Replaces one value, as `--set KEY=VALUE` does: `set("crowd.0.count", "500")`. An empty one removes the key.
    #[must_use]
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.settings.push((key.into(), value.into()));
        self
    }

    /// Steers with `avx512`, `avx2` or `portable` instead of the fastest there is. The results are the same.
    #[must_use]
    pub fn instruction_set(self, name: &str) -> Self {
        Self { instruction_set: Some(name.into()), ..self }
    }

    pub(crate) fn for_ranks(self, ranks: usize) -> Self {
        Self { ranks: (ranks > 1).then_some(ranks), ..self }
    }

    /// Reads the text of a scenario. Paths in it are relative to the current folder.
    pub fn parse(&self, text: &str) -> Result<Scenario, InputError> {
        self.read(text, Path::new("scenario"), None)
    }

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
        let camera = direction::read_camera(&root, ground.world.origin)?;
        let (setup, scripts) = match &mut stages.population {
            Some(population) => population,
            none => none.insert(self.populate(&root, ground, camera, folder, &code)?),
        };
        if setup.crowds.is_empty() && !self.takes_drafts {
            return Err(root.error("needs `crowd`, such as a [[crowd]] table with count = 100, or a [[source]]"));
        }
        let casting = avatars::read(&root, &self.registry, folder)?;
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
        camera: Option<Viewpoint>,
        folder: &Path,
        code: &Code,
    ) -> Result<(Arc<Setup>, Vec<Arc<ScriptFile>>), InputError> {
        let seed = read_seed(root)?;
        let step = root.optional("step", |step| step.number(0.001..=1.0, "s"))?.unwrap_or(DEFAULT_STEP);
        let focus = root.optional("focus", |focus| Ok((focus.point()? - world.origin).as_vec2()))?;
        let Events { events, names } = events::read(root, world, exits, doors)?;
        let places = Places::new(world, exits);
        let crowd_reader =
            CrowdReader { first_world, places, events: names.iter().map(String::as_str).collect(), seed };
        let Population { crowds, controllers, places } = crowd_reader.read(root, &self.registry, folder, code)?;
        let rules =
            server::read(root, &self.registry, self.ranks, schemes::read(root, objects::read(root, world, seed)?)?)?;
        let cell_rules = Vec::from_iter(controllers.built.iter().map(|controller| CellRule::of(&**controller)));
        let is_on_cells =
            |crowd: &&Crowd| crowd.levels.iter().any(|it| cell_rules[usize::from(it.controller)].is_some());
        let widest = crowds.iter().filter(is_on_cells).map(|crowd| crowd.radius.span()[1]).reduce(f64::max);
        let mut setup = Setup {
            seed,
            step,
            duration: root.optional("duration", |duration| duration.number(0.0..=LONGEST_DURATION, "s"))?,
            zones: fittings::read_zones(root, world)?,
            routing: routing::read(root, &self.registry, step, scenery.cell)?,
            surface: terrain::read(root, &self.registry, world, step, (widest, rules.clearance()))?,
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

    pub(super) fn for_drafts(self) -> Self {
        Self { takes_drafts: true, ..self }
    }

    /// A loader that changes nothing in what it reads.
    pub(crate) fn without_changes(&self) -> Self {
        Self { controller: None, settings: Vec::new(), ..self.clone() }
    }

    /// A loader without the walls and the answers that were given for a trajectory file.
    pub(crate) fn without_import(&self) -> Self {
        let is_for_it = |key: &str| key.starts_with("replay.") || key != "seed" && super::open::GROUND.contains(&key);
        Self { settings: self.settings.iter().filter(|(key, _)| !is_for_it(key)).cloned().collect(), ..self.clone() }
    }

    pub(crate) fn known(&self) -> &Registry {
        &self.registry
    }

    /// A loader with only the settings that lie under one of `keys`.
    pub(super) fn only_setting(&self, keys: &[&str]) -> Self {
        let is_under = |setting: &str| setting.trim().split('.').next().is_some_and(|first| keys.contains(&first));
        Self { settings: self.settings.iter().filter(|(key, _)| is_under(key)).cloned().collect(), ..Self::default() }
    }

    pub(super) fn changed(&self, mut tree: Node, file: &str) -> Result<Node, InputError> {
        for (name, key) in self.controller.iter().flat_map(|name| [(name, "crowd"), (name, "source")]) {
            let crowds = match tree.get(key).map(|crowds| &crowds.value) {
                Some(Value::List(crowds)) => crowds.clone(),
                _ => tree.get(key).cloned().into_iter().collect(),
            };
            for (number, crowd) in crowds.iter().enumerate().filter(|(_, crowd)| !names_controller(crowd, name)) {
                if matches!(crowd.value, Value::Table(_)) {
                    let path = [key, &number.to_string(), "controller"];
                    tree.set(&path, &Node::typed(name)).map_err(|cause| InputError::new(file, cause))?;
                }
            }
        }
        for (key, value) in &self.settings {
            tree.set(&key.trim().split('.').collect::<Vec<_>>(), &Node::typed(value))
                .map_err(|cause| InputError::new(file, format!("cannot set {key}: {cause}")))?;
        }
        Ok(tree)
    }

    fn chosen_instruction_set(&self) -> Result<InstructionSet, InputError> {
        let Some(name) = &self.instruction_set else { return Ok(InstructionSet::fastest()) };
        let available = InstructionSet::available();
        available.iter().copied().find(|set| set.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|set| set.name()).collect();
            InputError::new(name, format!("this processor's instruction sets are {}", names.join(", ")))
        })
    }
}

pub(super) fn read_seed(root: &Field<'_>) -> Result<u64, InputError> {
    Ok(root.optional("seed", |seed| seed.whole_number(0..=i64::MAX as u64))?.unwrap_or(DEFAULT_SEED))
}

/// Whether a crowd's table of controller parameters is for the controller `name`.
fn names_controller(crowd: &Node, name: &str) -> bool {
    let Some(table @ Node { value: Value::Table(_), .. }) = crowd.get("controller") else { return false };
    match table.get("name") {
        Some(Node { value: Value::Text(own), .. }) => own.eq_ignore_ascii_case(name),
        _ => name.eq_ignore_ascii_case(crate::sim::registry::DEFAULT_CONTROLLER),
    }
}
