//! Opening, saving and closing, none of which loses unsaved work unasked.

use super::desk::Desk;
use super::dialogs::{Chooser, Dialog};
use super::panels::cast_as;
use super::tools::set_plan;
use crate::analysis::tables::Tables;
use crate::avatar::library::is_gltf;
use crate::editor::{Opening, Order};
use crate::input::has_extension;
use std::path::{Path, PathBuf};

/// What a file is chosen for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Open,
    Save,
    Plan,
    Character,
    Film,
    Recording,
    Trajectories,
    Measurements,
    /// To play trajectories in.
    Walls,
}

impl Purpose {
    /// Measurements go into several files, whose names only begin with the one that is chosen.
    pub fn replaces_any(self, path: &Path) -> bool {
        match self {
            Self::Measurements => Tables::paths(path).iter().any(|path| path.exists()),
            _ => self.writes() && path.exists(),
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a scenario, a world, a recording or trajectories",
            Self::Save => "Save the scenario",
            Self::Plan => "Choose the picture of a plan",
            Self::Character => "Import a character",
            Self::Film => "Save the film: .mp4, .webm, .gif, or numbered .png",
            Self::Recording => "Save the run as a recording",
            Self::Trajectories => "Export trajectories: .txt, .csv or .sqlite",
            Self::Measurements => "Export the measurements",
            Self::Walls => "Choose a floor plan",
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => {
                &["toml", "wkt", "map", "dxf", "xml", "gltf", "glb", "throng", "txt", "csv", "tsv", "dat", "sqlite"]
            }
            Self::Walls => &["toml", "wkt", "map", "dxf", "xml", "gltf", "glb"],
            Self::Film => &crate::film::EXTENSIONS,
            Self::Recording => &["throng"],
            Self::Trajectories => &crate::export::EXTENSIONS[..3],
            Self::Measurements => &["csv"],
            Self::Save => &["toml"],
            Self::Plan => &["png", "jpg", "jpeg"],
            Self::Character => &["gltf", "glb"],
        }
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::Open | Self::Plan | Self::Character | Self::Walls)
    }

    pub fn takes(self, file: &Path) -> bool {
        self.extensions().iter().any(|extension| has_extension(file, extension))
    }
}

/// What takes the open scenario away.
#[derive(Clone)]
pub(super) enum Leaving {
    Open(Opening),
    Quit,
}

#[derive(Default)]
pub(super) struct Files {
    pub dialog: Option<Dialog>,
    /// It waits for the edits that are on their way, which may leave something unsaved.
    wish: Option<Leaving>,
    /// It waits for the scenario to be saved.
    pub after_saving: Option<Leaving>,
    /// The last that was ordered, which may need an answer.
    pub opening: Option<Opening>,
    pub has_quit: bool,
}

impl Files {
    pub fn leave(&mut self, leaving: Leaving) {
        self.wish = Some(leaving);
    }

    /// Is called in each frame.
    pub fn go_on(&mut self, desk: &mut Desk) {
        if let Some(leaving) = self.wish.take_if(|_| !desk.is_busy && desk.orders.is_empty()) {
            match desk.has_unsaved_work() {
                true => self.dialog = Some(Dialog::Unsaved(leaving)),
                false => self.leave_now(leaving, desk),
            }
        }
    }

    pub fn leave_now(&mut self, leaving: Leaving, desk: &mut Desk) {
        match leaving {
            Leaving::Open(opening) => desk.orders.push(Order::Open(self.opening.insert(opening).clone())),
            Leaving::Quit => self.has_quit = true,
        }
    }

    pub fn save(&mut self, desk: &mut Desk) {
        desk.apply_drafts();
        match desk.latest.is_saved_there {
            true => desk.orders.push(Order::Save(desk.latest.path.clone())),
            false => self.ask_for(Purpose::Save, desk),
        }
    }

    pub fn ask_for(&mut self, purpose: Purpose, desk: &Desk) {
        self.dialog = Some(Dialog::Choose(Chooser::new(purpose, &desk.latest.path)));
    }

    pub fn take(&mut self, purpose: Purpose, file: PathBuf, desk: &mut Desk) {
        match purpose {
            Purpose::Open => self.leave(Leaving::Open(Opening::File(file))),
            Purpose::Save => {
                desk.apply_drafts();
                desk.orders.push(Order::Save(file));
            }
            Purpose::Plan => set_plan(desk, &file),
            Purpose::Character => cast_as(desk, &file),
            Purpose::Film => desk.film(file),
            Purpose::Recording | Purpose::Trajectories => desk.export(file),
            Purpose::Measurements => desk.export_measurements(file),
            Purpose::Walls => {}
        }
    }

    /// What it is says what it is for.
    pub fn take_dropped(&mut self, file: PathBuf, desk: &mut Desk) {
        match () {
            () if has_extension(&file, "lua") && desk.crowd_key().is_some() => {
                let name = crate::editor::as_written(&file, desk.latest.folder());
                desk.give("Change controller", "controller", name.into());
            }
            () if Purpose::Plan.takes(&file) => self.take(Purpose::Plan, file, desk),
            () if is_gltf(&file) && crate::scenario::is_character(&file).is_ok_and(|is| is) => {
                self.take(Purpose::Character, file, desk)
            }
            () => self.take(Purpose::Open, file, desk),
        }
    }
}
