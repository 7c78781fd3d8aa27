//! Packs a scenario with the files that it names, so that it opens on any machine.

use super::tree::{Node, Value};
use super::{Rereader, Scenario, ScenarioLoader};
use crate::input::{InputError, has_extension, read_bytes};
use crate::record::Provenance;
use serde_bytes::ByteBuf;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// The keys whose values may name a file.
pub(crate) const PATH_KEYS: [&str; 6] = ["file", "name", "avatar", "controller", "shader", "shaders"];
const LARGEST_FILE: u64 = 1 << 30; // bytes

/// Each file goes into a folder that is named by a number.
#[derive(Default)]
pub(super) struct Bundle {
    pub files: BTreeMap<String, ByteBuf>,
    sources: Vec<PathBuf>,
}

impl Bundle {
    /// Returns its text, with its settings worked in and its paths leading into the bundle.
    pub fn add(&mut self, scenario: &Scenario) -> Result<String, InputError> {
        let mut tree = Node::clone(&scenario.tree);
        tree.remove("backdrop");
        for_each_path(&mut tree, "", &scenario.casting.folder, &mut |path| self.take(path))?;
        Ok(tree.to_text())
    }

    fn take(&mut self, path: &Path) -> Result<String, InputError> {
        let (taken, number) = (self.sources.len(), number_in(&mut self.sources, path));
        let name = path.file_name().unwrap_or(".".as_ref()).to_string_lossy();
        if number == taken {
            let (folder, names) = match path.is_dir() {
                true => (path, shaders_in(path)),
                false => (path.parent().unwrap_or(path), [vec![name.to_string()], parts_of(path)].concat()),
            };
            for name in names {
                self.files.insert(format!("{number}/{name}"), read_bytes(&folder.join(&name), LARGEST_FILE)?.into());
            }
        }
        Ok(if path.is_dir() { number.to_string() } else { format!("{number}/{name}") })
    }
}

impl Scenario {
    /// The text of one from a recording, in which files go by their bare names; and those names. Of several files with
    /// one name, the second is in a folder `2`, and so on.
    pub(crate) fn unbundled_text(&self) -> Result<(String, BTreeSet<String>), InputError> {
        let (mut tree, mut names) = (Node::clone(&self.tree), BTreeSet::new());
        let mut namesakes = BTreeMap::<String, Vec<PathBuf>>::new();
        for_each_path(&mut tree, "", &self.casting.folder, &mut |path| {
            let name = path.file_name().filter(|_| path.is_file()).map_or("shaders".into(), |it| it.to_string_lossy());
            let name = match number_in(namesakes.entry(name.to_string()).or_default(), path) {
                0 => name.into_owned(),
                earlier => format!("{}/{name}", earlier + 1),
            };
            names.insert(name.clone());
            Ok(name)
        })?;
        Ok((tree.to_text(), names))
    }
}

/// The place of `path` in a list, which gets it if it is new.
fn number_in(paths: &mut Vec<PathBuf>, path: &Path) -> usize {
    paths.iter().position(|other| other == path).unwrap_or_else(|| {
        paths.push(path.into());
        paths.len() - 1
    })
}

/// Replaces each text that names a file.
pub(super) fn for_each_path(
    node: &mut Node,
    key: &str,
    folder: &Path,
    replace: &mut impl FnMut(&Path) -> Result<String, InputError>,
) -> Result<(), InputError> {
    match &mut node.value {
        Value::Table(entries) => entries.iter_mut().try_for_each(|(key, it)| for_each_path(it, key, folder, replace)),
        Value::List(items) => items.iter_mut().try_for_each(|item| for_each_path(item, key, folder, replace)),
        Value::Text(text) if PATH_KEYS.contains(&key) => {
            // What is set from outside starts from the current folder.
            let folders = node.offset.is_none().then_some(Path::new("")).into_iter().chain([folder]);
            let is_there = |it: &PathBuf| match key {
                "shaders" => it.is_dir(),
                _ => it.is_file() && (key == "file" || it.extension().is_some()),
            };
            let path = folders.map(|folder| folder.join(text.trim().replace('\\', "/"))).find(is_there);
            path.map_or(Ok(()), |path| replace(&path).map(|new| *text = new))
        }
        _ => Ok(()),
    }
}

pub(super) fn in_full(path: &Path) -> String {
    std::path::absolute(path).unwrap_or(path.into()).to_string_lossy().into()
}

fn shaders_in(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
    names.filter(|name| has_extension(Path::new(name), "wgsl")).collect()
}

fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The buffers and pictures that a glTF file keeps beside it.
fn parts_of(path: &Path) -> Vec<String> {
    let json = has_extension(path, "gltf").then(|| serde_json::from_slice(&read_bytes(path, LARGEST_FILE).ok()?).ok());
    let json: serde_json::Value = json.flatten().unwrap_or_default();
    let parts = ["buffers", "images"].into_iter().filter_map(|kind| json[kind].as_array()).flatten();
    let names = parts.filter_map(|part| Some(urlencoding::decode(part["uri"].as_str()?).ok()?.into_owned()));
    names.filter(|name| stays_inside(name) && path.with_file_name(name).is_file()).collect()
}

/// The scenarios of a recording or a checkpoint, with their files in a folder that lasts as long as they do.
pub(super) struct Unbundled {
    folder: Arc<tempfile::TempDir>,
    name: String,
    pub stages: Vec<Node>,
}

impl Unbundled {
    pub fn new(provenance: &Provenance, path: &Path) -> Result<Self, InputError> {
        let refuse =
            |error: std::io::Error| InputError::new(path.display(), format!("cannot unpack its files: {error}"));
        let folder = tempfile::tempdir().map_err(refuse)?;
        for (name, bytes) in provenance.files.iter().filter(|(name, _)| stays_inside(name)) {
            let file = folder.path().join(name);
            file.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| std::fs::write(file, bytes))
                .map_err(refuse)?;
        }
        let stages = provenance.stages.iter().map(|text| Node::parse(text, &path.display().to_string()));
        Ok(Self { folder: folder.into(), name: provenance.name.clone(), stages: stages.collect::<Result<_, _>>()? })
    }

    /// One reader takes them in turn, so that they share what they did when they were edited.
    pub fn read(&self, loader: &ScenarioLoader, path: &Path) -> Result<Vec<Arc<Scenario>>, InputError> {
        let (mut reader, file) = (Rereader::new(loader.clone()), self.folder.path().join("scenario.toml"));
        let read = |stage: &Node| {
            let (scenario, _) = reader.read(&stage.to_text(), &file).map_err(|error| {
                InputError::new(path.display(), format!("in the scenario that it holds, {}", error.cause()))
            })?;
            Ok(Scenario { name: self.name.clone(), files: Some(self.folder.clone()), ..scenario }.into())
        };
        self.stages.iter().map(read).collect()
    }
}
