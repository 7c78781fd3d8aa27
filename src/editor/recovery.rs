//! Keeps unsaved work on disk, so that it survives a crash.

use crate::input::has_extension;
use crate::record::OutputFile;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::{Path, PathBuf};

/// Unsaved work.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Rescue {
    /// Where the scenario is, or would be if it were saved.
    pub path: PathBuf,
    pub is_saved_there: bool,
    pub text: String,
    /// The file that this came from.
    #[serde(skip)]
    kept_in: PathBuf,
}

impl Rescue {
    pub(super) fn new(path: &Path, is_saved_there: bool, text: &str) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Self { path, is_saved_there, text: text.into(), kept_in: PathBuf::new() }
    }

    /// What windows that are gone have left in `folder`. One that is still open holds the lock on its own.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_orphan =
            |path: &PathBuf| File::open(path.with_extension("lock")).map_or(true, |it| it.try_lock().is_ok());
        let read = |path: PathBuf| {
            let rescue = serde_json::from_slice(&std::fs::read(&path).ok()?).ok()?;
            Some(Self { kept_in: path, ..rescue })
        };
        files.filter(|path| has_extension(path, "json")).filter(is_orphan).filter_map(read).collect()
    }

    pub fn discard(&self) {
        remove(&self.kept_in);
    }
}

/// What cannot be removed is only offered once more.
fn remove(file: &Path) {
    ["json", "lock"].into_iter().for_each(|extension| drop(std::fs::remove_file(file.with_extension(extension))));
}

/// One window's place in the recovery folder.
pub(super) struct Keeper {
    folder: PathBuf,
    /// While it keeps something.
    lock: Option<(File, PathBuf)>,
    pub is_closed: bool,
}

impl Keeper {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, lock: None, is_closed: false }
    }

    /// With none, it forgets what it kept.
    pub fn keep(&mut self, work: Option<Rescue>) -> anyhow::Result<()> {
        let Some(work) = work.filter(|_| !self.is_closed) else {
            self.lock.take().into_iter().for_each(|(_, path)| remove(&path));
            return Ok(());
        };
        let (_, path) = match &mut self.lock {
            Some(lock) => lock,
            none => {
                std::fs::create_dir_all(&self.folder)?;
                let (file, path) =
                    tempfile::Builder::new().prefix("work-").suffix(".lock").tempfile_in(&self.folder)?.keep()?;
                file.try_lock()?;
                none.insert((file, path))
            }
        };
        OutputFile::save(&path.with_extension("json"), &serde_json::to_vec(&work)?)
    }
}
