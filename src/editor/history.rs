//! The versions of a scenario that Undo and Redo go through.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

/// The oldest are forgotten beyond this.
const MOST_BYTES: usize = 256 << 20;

#[derive(Clone)]
pub(super) struct Version {
    pub text: Arc<str>,
    /// The one that its paths start from.
    pub folder: PathBuf,
    /// Of the change that led to it.
    pub label: String,
    pub gesture: Option<u64>,
}

pub(super) struct History {
    versions: VecDeque<Version>,
    present: usize,
}

impl History {
    pub fn new(first: Version) -> Self {
        Self { versions: [first].into(), present: 0 }
    }

    pub fn add(&mut self, version: Version) {
        let is_same_gesture = version.gesture.is_some() && self.versions[self.present].gesture == version.gesture;
        self.versions.truncate(self.present + usize::from(!is_same_gesture));
        self.versions.push_back(version);
        while self.versions.len() > 2 && self.versions.iter().map(|it| it.text.len()).sum::<usize>() > MOST_BYTES {
            self.versions.pop_front();
        }
        self.present = self.versions.len() - 1;
    }

    /// The version that is so many `steps` later.
    pub fn at(&self, steps: isize) -> Option<&Version> {
        self.versions.get(self.present.checked_add_signed(steps)?)
    }

    pub fn go(&mut self, steps: isize) {
        self.present = self.present.saturating_add_signed(steps);
        self.versions[self.present].gesture = None;
    }

    /// The labels of what Undo and Redo would do.
    pub fn labels(&self) -> [Option<String>; 2] {
        [self.at(-1).and(self.at(0)), self.at(1)].map(|version| Some(version?.label.clone()))
    }
}
