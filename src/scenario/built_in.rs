//! The scenarios that come with Throng.

use std::path::Path;

pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! built_in {
    ($($name:literal),*) => {
        [$(BuiltIn { name: $name, text: include_str!(concat!("../../assets/scenarios/", $name, ".toml")) }),*]
    };
}

/// The first is the demo.
pub(crate) const BUILT_IN: [BuiltIn; 20] = built_in!(
    "square",
    "office",
    "plaza",
    "circle",
    "crossing",
    "corridor",
    "counterflow",
    "bottleneck",
    "two-exits",
    "fire-drill",
    "city-evacuation",
    "gallery",
    "thousand",
    "stadium",
    "market",
    "pattern-full",
    "pattern-perimeter",
    "pattern-up",
    "pattern-down",
    "pattern-urban"
);

impl BuiltIn {
    /// In any letter case.
    pub fn named(name: &Path) -> Option<&'static Self> {
        BUILT_IN.iter().find(|built_in| name.as_os_str().eq_ignore_ascii_case(built_in.name))
    }

    /// The comment on its first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }
}
