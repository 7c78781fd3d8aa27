//! Keeps baked looks on disk. An entry is named by a hash of all that it was made from, so none is ever stale.
//!
//! The cache only saves time: whatever cannot be read is baked again, and whatever cannot be written is not kept.

use super::Look;
use crate::anim::Character;
use lz4_flex::frame::{FrameDecoder, FrameEncoder, FrameInfo};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use twox_hash::XxHash3_128;

const LARGEST_CACHE: u64 = 1 << 30; // bytes
const EXTENSION: &str = "look";

/// The code that bakes, so that a change to it makes new entries.
const BAKERS: [&str; 8] = [
    env!("CARGO_PKG_VERSION"),
    include_str!("look.rs"),
    include_str!("representations/mod.rs"),
    include_str!("representations/meshes.rs"),
    include_str!("representations/impostor/mod.rs"),
    include_str!("representations/impostor/atlas.rs"),
    include_str!("representations/sketch.rs"),
    include_str!("representations/surface.rs"),
];

/// What `bake` gives for a character. `what` says all else that it depends on.
pub(super) fn remember(what: &str, character: &Character, bake: impl FnOnce() -> Look) -> Look {
    let Some(folder) = folder() else { return bake() };
    let path = folder.join(format!("{:032x}.{EXTENSION}", fingerprint(what, character)));
    read(&path).unwrap_or_else(|_| {
        let look = bake();
        let _ = write(&folder, &path, &look).and_then(|()| prune(&folder));
        look
    })
}

/// False at the first start on a machine.
pub(crate) fn has_any() -> bool {
    folder().and_then(|folder| folder.read_dir().ok()?.next()).is_some()
}

fn folder() -> Option<PathBuf> {
    std::env::var_os("THRONG_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("throng")))
}

fn fingerprint(what: &str, character: &Character) -> u128 {
    let mut hasher = XxHash3_128::new();
    BAKERS.into_iter().chain([what]).for_each(|text| hasher.write(text.as_bytes()));
    hasher.write(&character.fingerprint().to_le_bytes());
    hasher.finish_128()
}

fn read(path: &Path) -> anyhow::Result<Look> {
    let mut bytes = Vec::new();
    FrameDecoder::new(std::fs::File::open(path)?).read_to_end(&mut bytes)?;
    Ok(postcard::from_bytes(&bytes)?)
}

/// Another process sees the whole entry or none.
fn write(folder: &Path, path: &Path, look: &Look) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    let mut encoder = FrameEncoder::with_frame_info(FrameInfo::new().content_checksum(true), file);
    encoder.write_all(&postcard::to_stdvec(look)?)?;
    encoder.finish()?.persist(path)?;
    Ok(())
}

/// Removes the oldest entries that are over the limit.
fn prune(folder: &Path) -> anyhow::Result<()> {
    let entries = folder.read_dir()?.flatten().filter(|it| crate::input::has_extension(&it.path(), EXTENSION));
    let facts =
        |it: std::fs::DirEntry| Some((it.metadata().ok()?.modified().ok()?, it.metadata().ok()?.len(), it.path()));
    let (mut entries, mut total) = (Vec::from_iter(entries.filter_map(facts)), 0);
    entries.sort();
    for (_, size, path) in entries.into_iter().rev() {
        total += size;
        if total > LARGEST_CACHE {
            std::fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// Stores a vector of plain data as its bytes.
pub(super) mod plain_data {
    use bytemuck::Pod;

    pub fn serialize<S: serde::Serializer>(items: &[impl Pod], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>, T: Pod>(deserializer: D) -> Result<Vec<T>, D::Error> {
        <&[u8] as serde::Deserialize>::deserialize(deserializer).map(bytemuck::pod_collect_to_vec)
    }
}
