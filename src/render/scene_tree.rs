//! The scene as a tree of named transforms: the scenery, and crowd, avatar and representation with their counts.

use super::Census;
use crate::avatar::Cast;
use crate::scenario::rendering::{CROWDS, GROUND, Placement, SCENERY, STRUCTURES};
use crate::sim::setup::Setup;
use glam::{Mat4, Quat, Vec3};
use std::collections::BTreeMap;

#[derive(PartialEq, serde::Serialize)]
pub(crate) struct Node {
    pub name: String,
    /// Its key among the placements. A representation has none: its place is its avatar's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The people under it, and those of them who were drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub people: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawn: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Node>,
}

impl Node {
    fn new(name: &str, path: &str, children: Vec<Self>) -> Self {
        let sum = |count: fn(&Self) -> Option<u64>| children.iter().map(count).reduce(|a, b| Some(a? + b?)).flatten();
        Self {
            name: name.into(),
            path: Some(path.into()),
            people: sum(|it| it.people),
            drawn: sum(|it| it.drawn),
            children,
        }
    }
}

/// The two roots.
pub(crate) fn nodes(setup: &Setup, cast: &Cast, census: &Census) -> Vec<Node> {
    let crowds = setup.crowds.iter().zip(&cast.mixes).enumerate().map(|(number, (crowd, mix))| {
        let (path, mut members) = (format!("{CROWDS}/{}", crowd.name), mix.members().to_vec());
        members.sort_unstable();
        members.dedup();
        let avatars = members.into_iter().map(|member| {
            let (avatar, count) = (&cast.avatars[member], census.of(number, member));
            let level = |(level, drawn): (&crate::avatar::Level, u64)| Node {
                name: level.title(),
                path: None,
                people: None,
                drawn: Some(drawn),
                children: Vec::new(),
            };
            let levels = avatar.levels.iter().zip(count.drawn).map(level).collect();
            Node { people: Some(count.people), ..Node::new(&avatar.name, &format!("{path}/{}", avatar.name), levels) }
        });
        Node::new(&crowd.name, &path, avatars.collect())
    });
    let scenery =
        [("ground", GROUND), ("structures", STRUCTURES)].map(|(name, path)| Node::new(name, path, Vec::new()));
    vec![Node::new(SCENERY, SCENERY, scenery.into()), Node::new(CROWDS, CROWDS, crowds.collect())]
}

/// From a node to the world, given the paths from the root down to it. It is zero if any of them is hidden.
pub(super) fn world_from(placements: &BTreeMap<String, Placement>, paths: &[&str]) -> Mat4 {
    let matrix = |it: &Placement| match it.is_shown {
        true => Mat4::from_scale_rotation_translation(
            Vec3::splat(it.scale),
            Quat::from_rotation_z(it.turn.to_radians()),
            it.offset,
        ),
        false => Mat4::ZERO,
    };
    paths.iter().filter_map(|&path| placements.get(path)).map(matrix).product()
}
