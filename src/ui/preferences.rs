//! What the window remembers from one time to the next.

use super::layout::{Layout, Pane};
use crate::record::OutputFile;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "window.json";
const MOST_RECENT: usize = 8;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    pub layout: Layout,
    pub theme: egui::ThemePreference,
    pub zoom: f32,
    /// Latest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { layout: Layout::default(), theme: egui::ThemePreference::System, zoom: 1.0, recent: Vec::new() }
    }
}

impl Preferences {
    /// Nothing of value is lost with a file that cannot be read, so the defaults stand in for it.
    pub fn load(folder: &Path) -> Self {
        let read = std::fs::read(folder.join(FILE)).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        read.filter(|it| it.layout.has(Pane::Viewport) && (0.2..=5.0).contains(&it.zoom)).unwrap_or_default()
    }

    pub fn save(&self, folder: &Path) -> anyhow::Result<()> {
        std::fs::create_dir_all(folder)?;
        OutputFile::save(&folder.join(FILE), &serde_json::to_vec(self)?)
    }

    pub fn remember(&mut self, file: &Path) {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
        self.recent.retain(|other| *other != file);
        self.recent.insert(0, file);
        self.recent.truncate(MOST_RECENT);
    }
}
