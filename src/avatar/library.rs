//! The characters that have a name: Throng's own, and the files in the avatar folders.

use crate::anim::Source;
use crate::input::has_extension;
use std::path::{Path, PathBuf};

/// All of Throng's own, each as common as its file says.
pub(crate) const PEOPLE: &str = "people";

macro_rules! people {
    ($($name:literal),*) => {
        [$(Source::BuiltIn { name: $name, bytes: include_bytes!(concat!("../../assets/characters/", $name, ".glb")) }),*]
    };
}

pub(crate) fn built_in() -> impl Iterator<Item = Source> {
    let people = people!(
        "man",
        "woman",
        "man-suit",
        "woman-dress",
        "man-hoodie",
        "woman-coat",
        "man-shorts",
        "woman-headscarf",
        "elder",
        "elder-woman",
        "child",
        "boy"
    );
    people.into_iter()
}

/// `avatars` in a scenario's folder, and then the user's own.
pub(crate) fn folders(scenario_folder: &Path) -> Vec<PathBuf> {
    let own = std::env::var_os("THRONG_AVATARS").map(PathBuf::from);
    let own = own.or_else(|| Some(dirs::data_dir()?.join("throng").join("avatars")));
    [scenario_folder.join("avatars")].into_iter().chain(own).collect()
}

/// Each with its name. Of two with one name, the first counts.
pub(crate) fn all(scenario_folder: &Path) -> Vec<(String, Source)> {
    let files = folders(scenario_folder).into_iter().flat_map(|folder| {
        // A character that comes with textures usually has a folder of its own.
        let inside = |path: PathBuf| if path.is_dir() { entries(&path) } else { vec![path] };
        entries(&folder).into_iter().flat_map(inside).filter(|path| is_gltf(path)).map(Source::File)
    });
    built_in().chain(files).map(|source| (name_of(&source), source)).collect()
}

pub(crate) fn is_gltf(path: &Path) -> bool {
    has_extension(path, "gltf") || has_extension(path, "glb")
}

pub(crate) fn name_of(source: &Source) -> String {
    match source {
        Source::BuiltIn { name, .. } => (*name).into(),
        Source::File(path) => {
            // Download sites call every model `scene.gltf`, in a folder with its real name.
            let folder = path.parent().and_then(Path::file_name).filter(|_| path.ends_with("scene.gltf"));
            folder.or(path.file_stem()).unwrap_or_default().to_string_lossy().into()
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}
