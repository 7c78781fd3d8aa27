//! The scripts and the shaders that are in use, and the drafts of them that are not.

use super::Desk;
use crate::editor::{Edit, Key, Order};
use std::path::PathBuf;

pub(in crate::ui) struct Source {
    /// As the scenario and messages call it.
    pub name: String,
    /// Unless its text came with Throng or with the scenario.
    pub file: Option<PathBuf>,
    pub text: String,
}

impl Desk {
    pub fn sources(&self) -> Vec<Source> {
        let scenario = &self.latest.scenario;
        let scripts = scenario
            .scripts
            .iter()
            .map(|it| (&it.name, Some(it.path.clone()).filter(|path| path.is_file()), &it.listing.text));
        let shaders = self.figures.iter().flat_map(|figures| &figures.shaders).map(|part| {
            let carried = scenario.rendering.code.get(&part.file).filter(|_| !part.is_on_disk);
            (&part.file, part.is_on_disk.then(|| part.file.clone().into()), carried.unwrap_or(&part.text))
        });
        scripts
            .chain(shaders)
            .map(|(name, file, text)| Source { name: name.clone(), file, text: text.replace("\r\n", "\n") })
            .collect()
    }

    pub fn apply(&mut self, source: &Source, text: &str) {
        match &source.file {
            Some(file) => self.orders.push(Order::Write(file.clone(), text.into())),
            None => self
                .change(format!("Edit {}", source.name), [Edit::Set(Key::of("code").then(&*source.name), text.into())]),
        }
    }

    pub fn apply_drafts(&mut self) {
        self.unapplied().into_iter().for_each(|(source, draft)| self.apply(&source, &draft));
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.latest.has_unsaved_changes || !self.unapplied().is_empty()
    }

    fn unapplied(&self) -> Vec<(Source, String)> {
        let sources = if self.drafts.is_empty() { Vec::new() } else { self.sources() };
        let draft = |source: &Source| self.drafts.get(&source.name).filter(|it| **it != source.text).cloned();
        sources.into_iter().filter_map(|source| draft(&source).map(|draft| (source, draft))).collect()
    }
}
