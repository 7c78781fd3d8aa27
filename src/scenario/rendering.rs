//! The `[render]` table, but for its levels of detail.

use super::code::Code;
use super::field::Field;
use crate::avatar::Casting;
use crate::input::{InputError, suggestion};
use crate::sim::Overlay;
use crate::sim::setup::Crowd;
use glam::Vec3;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const KEYS: [&str; 12] = [
    "lod",
    "detail",
    "levels",
    "animation",
    "culling",
    "colour",
    "stereo",
    "eye_separation",
    "antialiasing",
    "haze",
    "shaders",
    "nodes",
];

/// The paths of the scene tree's nodes that every scenario has. Below `CROWDS` are the crowds, and then their avatars.
pub(crate) const SCENERY: &str = "scenery";
pub(crate) const GROUND: &str = "scenery/ground";
pub(crate) const STRUCTURES: &str = "scenery/structures";
pub(crate) const CROWDS: &str = "crowds";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColourBy {
    Clothes,
    Crowd,
    Speed,
    Controller,
    Level,
    Animation,
    Region,
}

impl ColourBy {
    pub const ALL: [(&'static str, Self); 7] = [
        ("clothes", Self::Clothes),
        ("crowd", Self::Crowd),
        ("speed", Self::Speed),
        ("controller", Self::Controller),
        ("level", Self::Level),
        ("animation", Self::Animation),
        ("region", Self::Region),
    ];

    /// The overlay of the regions gives people their colours, unless the scenario has chosen others.
    pub fn under(self, overlays: &[Overlay]) -> Self {
        if self == Self::Clothes && overlays.contains(&Overlay::Regions) { Self::Region } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stereo {
    Off,
    SideBySide,
    Anaglyph,
}

impl Stereo {
    pub const ALL: [(&'static str, Self); 3] =
        [("off", Self::Off), ("side-by-side", Self::SideBySide), ("anaglyph", Self::Anaglyph)];
}

/// Where a node of the scene tree stands in its parent. It turns and grows about the middle of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub offset: Vec3,
    /// Degrees anticlockwise.
    pub turn: f32,
    pub scale: f32,
    pub is_shown: bool,
}

impl Default for Placement {
    fn default() -> Self {
        Self { offset: Vec3::ZERO, turn: 0.0, scale: 1.0, is_shown: true }
    }
}

/// How the picture is drawn. None of it changes how people move.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rendering {
    pub has_levels: bool,
    /// Every level reaches this many times as far.
    pub detail: f32,
    pub is_culled: bool,
    pub colour: ColourBy,
    pub stereo: Stereo,
    /// In metres; with none, it follows the camera's distance.
    pub eye_separation: Option<f32>,
    /// With none, it is on except in a window with no GPU.
    pub is_antialiased: Option<bool>,
    /// Times the usual.
    pub haze: f32,
    pub shader_folder: Option<PathBuf>,
    pub code: Code,
    /// By path.
    pub placements: BTreeMap<String, Placement>,
}

pub(super) fn read(
    root: &Field<'_>,
    folder: &Path,
    crowds: &[Crowd],
    casting: &Casting,
    code: Code,
) -> Result<Rendering, InputError> {
    let table = root.get("render");
    table.as_ref().map(|table| table.table(&KEYS)).transpose()?;
    let get = |key| table.as_ref().and_then(|table| table.get(key));
    let truth = |key| get(key).map(|it| it.truth()).transpose();
    let number = |key, range, unit| get(key).map(|it| it.number(range, unit).map(|it| it as f32)).transpose();
    let shader_folder = |field: Field<'_>| match field.path(folder)? {
        path if path.is_dir() => Ok(path),
        _ => Err(field.must_be("a folder, with files such as skinned.wgsl")),
    };
    Ok(Rendering {
        has_levels: truth("lod")?.unwrap_or(true),
        detail: number("detail", 0.01..=100.0, "")?.unwrap_or(1.0),
        is_culled: truth("culling")?.unwrap_or(true),
        colour: get("colour")
            .map_or(Ok(ColourBy::Clothes), |it| it.choice_of("way to colour people", &ColourBy::ALL))?,
        stereo: get("stereo").map_or(Ok(Stereo::Off), |it| it.choice_of("kind of stereo", &Stereo::ALL))?,
        eye_separation: number("eye_separation", 0.0..=1000.0, "m")?,
        is_antialiased: truth("antialiasing")?,
        haze: number("haze", 0.0..=100.0, "")?.unwrap_or(1.0),
        shader_folder: get("shaders").map(shader_folder).transpose()?,
        code,
        placements: get("nodes").map(|nodes| read_placements(&nodes, crowds, casting)).transpose()?.unwrap_or_default(),
    })
}

fn read_placements(
    nodes: &Field<'_>,
    crowds: &[Crowd],
    casting: &Casting,
) -> Result<BTreeMap<String, Placement>, InputError> {
    if !nodes.is_table() {
        return Err(nodes.must_be("a table such as { \"scenery/structures\" = { shown = false } }"));
    }
    let mut paths = Vec::from([SCENERY, GROUND, STRUCTURES, CROWDS].map(String::from));
    for (crowd, mix) in crowds.iter().zip(&casting.mixes) {
        paths.push(format!("{CROWDS}/{}", crowd.name));
        paths.extend(mix.members().iter().map(|&it| format!("{CROWDS}/{}/{}", crowd.name, casting.recipes[it].name)));
    }
    let placement = |(key, node): (&str, Field<'_>)| {
        let path = paths.iter().find(|path| path.eq_ignore_ascii_case(key)).ok_or_else(|| {
            node.error(format!("is no node of the scene tree; {}", suggestion(key, paths.iter().map(String::as_str))))
        })?;
        node.table(&["offset", "turn", "scale", "shown"])?;
        let offset = node.optional("offset", |it| it.coordinates("a move [x, y, height] in metres"))?;
        let placement = Placement {
            offset: glam::DVec3::from(offset.unwrap_or_default()).as_vec3(),
            turn: node.optional("turn", |it| it.number(-360.0..=360.0, "degrees"))?.unwrap_or(0.0) as f32,
            scale: node.optional("scale", |it| it.number(0.1..=10.0, ""))?.unwrap_or(1.0) as f32,
            is_shown: node.optional("shown", Field::truth)?.unwrap_or(true),
        };
        Ok((path.clone(), placement))
    };
    nodes.entries().map(placement).collect()
}
