//! A scenario that is open for editing. A change is taken whole or not at all.

use super::edit::{Change, Draft, Edit};
use super::history::{History, Version};
use super::key::Key;
use super::mending::mend;
use super::opening::{Opening, find, with_settings};
use super::paths::rebased;
use super::people::crowd_key;
use super::recovery::Rescue;
use super::things::Thing;
use super::writing::Writer;
use crate::avatar::{Avatar, Cast, cache};
use crate::input::{InputError, read_text};
use crate::record::OutputFile;
use crate::scenario::tree::Node;
use crate::scenario::{Rereader, Scenario, ScenarioLoader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Is told the share of the avatars that is loaded.
pub(super) type Progress = Arc<dyn Fn(f32) + Send + Sync>;

/// One version of a scenario, with all that it takes to show it.
#[derive(Clone)]
pub(crate) struct Revision {
    pub scenario: Arc<Scenario>,
    pub tree: Arc<Node>,
    pub things: Arc<[Thing]>,
    pub cast: Arc<Cast>,
    /// Its file; or where that would be, unless it `is_saved_there`.
    pub path: PathBuf,
    pub is_saved_there: bool,
    pub has_unsaved_changes: bool,
    /// The labels of what Undo and Redo would do.
    pub steps: [Option<String>; 2],
    /// The same under another controller, with its name.
    pub twin: Option<(String, Arc<Scenario>)>,
}

impl Revision {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The table of a crowd or a source, by its number in the setup.
    pub fn crowd_key(&self, number: usize) -> Key {
        crowd_key(&self.tree, number)
    }

    pub fn has_floor(&self) -> bool {
        !self.scenario.scenery.walkable.0.is_empty()
    }
}

pub(super) struct Document {
    pub present: Revision,
    history: History,
    reader: Rereader,
    progress: Progress,
    /// The text as it was opened or last saved, and what its file held then.
    saved: Option<Arc<str>>,
    on_disk: String,
}

impl Document {
    /// It shares what it can with the avatars that are `known`.
    pub fn open(
        opening: Opening,
        loader: &ScenarioLoader,
        known: &[Avatar],
        progress: Progress,
    ) -> Result<Self, InputError> {
        let loader = if let Opening::Changed(_, own, _) = &opening { own } else { loader };
        let mut reader = Rereader::new(loader.clone());
        let (path, is_saved_there, text) = match &opening {
            Opening::Attached(link) => {
                (format!("{}.toml", link.provenance.name).into(), false, reader.attach(link.clone())?)
            }
            Opening::Empty => ("untitled.toml".into(), false, String::new()),
            Opening::File(path) | Opening::Changed(path, ..) => find(path, loader)?,
            Opening::Rescued(rescue) => (rescue.path.clone(), rescue.is_saved_there, rescue.text.clone()),
        };
        let on_disk = if is_saved_there { read_text(&path).unwrap_or_default() } else { String::new() };
        let mut text = text.replace("\r\n", "\n");
        if let Opening::Changed(_, _, avatar) = &opening {
            let (scenario, tree) = reader.read(&text, &path)?;
            text = with_settings(&text, &scenario, &tree, avatar.as_deref())?;
            reader.drop_settings();
        }
        let (scenario, tree) = reader.read(&text, &path)?;
        // A first start would otherwise show nothing for seconds.
        let cast = match opening {
            Opening::Changed(..) if !cache::has_any() => Cast::load_roughly(&scenario.casting, &*progress)?,
            _ => Cast::reload(&scenario.casting, known, &*progress)?,
        };
        let (cast, text) = (cast.into(), scenario.text.clone());
        let saved = Some(text.clone()).filter(|_| !matches!(opening, Opening::Rescued(_)));
        let present = Revision {
            things: Thing::all(&tree).into(),
            has_unsaved_changes: saved.is_none(),
            steps: [None, None],
            twin: None,
            scenario: scenario.into(),
            tree,
            cast,
            path,
            is_saved_there,
        };
        let history =
            History::new(Version { text, folder: present.folder().into(), label: String::new(), gesture: None });
        Ok(Self { present, history, reader, progress, saved, on_disk })
    }

    /// Returns what had to go with it, such as "exit west".
    pub fn change(&mut self, Change { label, edits, gesture }: Change) -> Result<Vec<String>, InputError> {
        let (read, casualties) = match &edits[..] {
            [Edit::Text(text)] => (self.reader.read(&text.replace("\r\n", "\n"), &self.present.path)?, Vec::new()),
            _ => self.read_with(edits)?,
        };
        let text = read.0.text.clone();
        if text != self.present.scenario.text {
            self.take(read)?;
            self.history.add(Version { text, folder: self.present.folder().into(), label, gesture });
            self.take_stock();
        }
        Ok(casualties)
    }

    fn read_with(&mut self, edits: Vec<Edit>) -> Result<(Read, Vec<String>), InputError> {
        let Revision { scenario, tree, path, .. } = &self.present;
        let writer = Writer::new(&scenario.text)?;
        let mut draft = Draft { writer, scenario, tree, subjects: Vec::new(), casualties: Vec::new() };
        edits.into_iter().for_each(|edit| draft.apply(edit));
        let mut text = draft.writer.to_string();
        loop {
            let error = match self.reader.read(&text, path) {
                Ok(read) => return Ok((read, draft.casualties)),
                Err(error) => error,
            };
            let casualty = mend(&mut draft, &error, self.reader.world());
            let before = std::mem::replace(&mut text, draft.writer.to_string());
            draft.note_casualty(casualty.filter(|_| text != before).ok_or(error)?);
        }
    }

    /// Undoes, or redoes if `steps` is above 0.
    pub fn go(&mut self, steps: isize) -> Result<(), InputError> {
        let Some(Version { text, folder, .. }) = self.history.at(steps) else { return Ok(()) };
        self.reread(&rebased(text, folder, self.present.folder())?)?;
        self.history.go(steps);
        self.take_stock();
        Ok(())
    }

    /// Takes up scripts whose files have changed.
    pub fn reread_scripts(&mut self) -> Result<(), InputError> {
        self.reader.forget_scripts();
        self.reread(&self.present.scenario.text.clone())
    }

    /// A file that had Windows' line ends keeps them.
    pub fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        anyhow::ensure!(!self.present.scenario.is_attached(), "This scenario is the server's, so it is saved there.");
        let text = rebased(&self.present.scenario.text, self.present.folder(), path.parent().unwrap_or(Path::new("")))?;
        let written = if self.on_disk.contains("\r\n") { text.replace('\n', "\r\n") } else { text.clone() };
        OutputFile::save(path, written.as_bytes())?;
        let before = std::mem::replace(&mut self.present.path, path.into());
        if let Err(error) = self.reread(&text) {
            self.present.path = before;
            anyhow::bail!("it was written, but does not open from there: {error}");
        }
        (self.on_disk, self.saved, self.present.is_saved_there) = (written, Some(text.into()), true);
        self.history.go(0);
        self.take_stock();
        Ok(())
    }

    /// Takes up what another program has saved in its file, unless that would drop unsaved changes. Returns whether
    /// the file has changed.
    pub fn look_at_file(&mut self) -> Result<bool, InputError> {
        let text = self.present.is_saved_there.then(|| read_text(&self.present.path).ok()).flatten();
        // Editors empty a file for a moment as they save it.
        let Some(text) = text.filter(|text| *text != self.on_disk && !text.is_empty()) else { return Ok(false) };
        self.on_disk.clone_from(&text);
        if !self.present.has_unsaved_changes {
            self.change(Change::new("Reload", [Edit::Text(text)]))?;
            self.saved = Some(self.present.scenario.text.clone());
            self.take_stock();
        }
        Ok(true)
    }

    pub fn unsaved_work(&self) -> Option<Rescue> {
        let Revision { path, is_saved_there, has_unsaved_changes, scenario, .. } = &self.present;
        has_unsaved_changes.then(|| Rescue::new(path, *is_saved_there, &scenario.text))
    }

    pub fn finish_avatars(&mut self) -> Result<(), InputError> {
        self.take((Scenario::clone(&self.present.scenario), self.present.tree.clone()))
    }

    fn reread(&mut self, text: &str) -> Result<(), InputError> {
        let read = self.reader.read(text, &self.present.path)?;
        self.take(read)
    }

    fn take(&mut self, (scenario, tree): Read) -> Result<(), InputError> {
        let present = &mut self.present;
        present.cast = Cast::reload(&scenario.casting, &present.cast.avatars, &*self.progress)?.into();
        (present.things, present.scenario, present.tree) = (Thing::all(&tree).into(), scenario.into(), tree);
        Ok(())
    }

    fn take_stock(&mut self) {
        let scenario = &self.present.scenario;
        self.present.has_unsaved_changes = self.saved.as_ref() != Some(&scenario.text) && !scenario.is_attached();
        self.present.steps = self.history.labels();
    }
}

type Read = (Scenario, Arc<Node>);
