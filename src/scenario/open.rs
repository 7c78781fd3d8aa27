//! Tells the kinds of file apart, and makes a scenario of each.

use super::assembly::{Stages, read_seed};
use super::built_in::{BUILT_IN, BuiltIn};
use super::field::{Field, Source};
use super::import::{Draft, Format};
use super::replay::{Opened, is_footage};
use super::tree::{Node, quoted};
use super::{Scenario, ScenarioLoader};
use crate::input::{InputError, has_extension, read_text, suggestion};
use std::path::Path;

/// What one scenario takes from another to have its world.
pub(super) const GROUND: [&str; 7] = ["seed", "world", "room", "wall", "obstacle", "door", "exit"];

impl ScenarioLoader {
    /// Opens a scenario file, a built-in by its name, or a world: `.wkt`, `.map`, `.dxf`, SteerBench `.xml`, `.gltf`
    /// or `.glb`. A world with no people of its own gets a wandering crowd. A recording gives the scenario that it
    /// ends with, and a trajectory file an empty world.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Scenario, InputError> {
        let path = path.as_ref();
        match (BuiltIn::named(path), Format::of(path)) {
            (Some(built_in), _) if !path.is_file() => self.read(built_in.text, Path::new(built_in.name), None),
            (None, _) if path.extension().is_none() && !path.exists() => {
                let advice = suggestion(&path.to_string_lossy(), BUILT_IN.iter().map(|built_in| built_in.name));
                Err(InputError::new(path.display(), format!("there is no such file or built-in scenario; {advice}")))
            }
            (_, Some(format)) => self.translate(path, format),
            _ if has_extension(path, "toml") => self.read(&read_text(path)?, path, None),
            _ if is_footage(path) && !is_scenario(path) => self.replay(path),
            _ => match read_text(path) {
                Ok(text) if Node::parse(&text, "").is_ok() => self.read(&text, path, None),
                Err(error) if !path.is_file() => Err(error),
                _ => Err(InputError::new(
                    path.display(),
                    format!(
                        "it is no scenario (.toml), and not named as a world ({}), a recording (.throng) or \
                         trajectories (.txt, .csv, .sqlite)",
                        Format::extensions()
                    ),
                )),
            },
        }
    }

    /// Writes the scenario that plays a recording or a trajectory file, and reads that.
    fn replay(&self, path: &Path) -> Result<Scenario, InputError> {
        let (file, name) = (path.display().to_string(), path.file_name().unwrap_or_default().to_string_lossy());
        let mut text = format!("[replay]\nfile = {}\n", quoted(&name));
        let tree = self.only_setting(&["replay"]).changed(Node::parse(&text, &file)?, &file)?;
        let source = Source { file: &file, text: &text, origins: &[] };
        let opened = Opened::new(&Field::root(&source, &tree).require("replay", "{}")?, path.parent().unwrap_or(path))?;
        text = format!("{text}\n{}", opened.usual_tables());
        let tree = self.changed(Node::parse(&text, &file)?, &file)?;
        self.read_tree(&text, &tree, path, &[], &mut Stages { footage: Some(opened), ..Stages::default() })
    }

    /// Takes the floor, the walls and the exits from a plan or from another scenario.
    pub(crate) fn with_world_of(self, path: &Path) -> Result<Self, InputError> {
        let other = self.only_setting(&["world"]).registry(self.known().clone()).open(path)?;
        let mut tree = Node::clone(&other.tree);
        super::bundle::for_each_path(&mut tree, "", &other.casting.folder, &mut |it| Ok(super::bundle::in_full(it)))?;
        let tables = GROUND.iter().filter_map(|key| Some((key, tree.get(key)?.value.to_toml().to_string())));
        Ok(tables.fold(self, |loader, (key, value)| loader.set(key, &value)))
    }

    /// Writes the scenario that a file of another format stands for, and reads that.
    fn translate(&self, path: &Path, format: Format) -> Result<Scenario, InputError> {
        let source = Source { file: &path.display().to_string(), text: "world = {}", origins: &[] };
        // Who is in the world depends on how it is read, so the settings for that come first.
        let tree =
            self.only_setting(&["seed", "world"]).changed(Node::parse(source.text, source.file)?, source.file)?;
        let root = Field::root(&source, &tree);
        let (world, seed) = (root.require("world", "{}")?, read_seed(&root)?);
        world.table(&[format.keys(), &["wall_height"]].concat())?;

        let mut draft = Draft::new(path, world.value(), seed);
        let plan = format.read(path, &world, seed, Some(&mut draft))?;
        if !draft.has_people() {
            draft.populate(&plan);
        }
        self.read(&draft.text, path, Some((plan, &draft.origins)))
    }
}

/// For a file that is named as trajectories are. No table of them is TOML.
fn is_scenario(path: &Path) -> bool {
    const WORTH_TRYING: u64 = 1 << 20; // bytes
    let is_small = path.metadata().is_ok_and(|facts| facts.len() < WORTH_TRYING);
    let tree = is_small.then(|| Node::parse(&read_text(path).ok()?, "").ok()).flatten();
    tree.is_some_and(|tree| tree.get("crowd").or(tree.get("source")).is_some())
}
