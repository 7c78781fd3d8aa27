//! How a world looks. None of it changes how people move, but for the ground that obstacles take up.

use super::shapes::union;
use crate::anim::Mesh;
use geo::{BooleanOps, MultiPolygon};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// Low enough to see people behind, in metres.
const WALL_HEIGHT: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ObstacleKind {
    Block,
    Building,
    Pool,
    Tree,
    Stand,
    /// That of a `[[wall]]` table.
    Wall,
}

impl ObstacleKind {
    /// With their names in a scenario.
    pub const ALL: [(&'static str, Self); 5] = [
        ("block", Self::Block),
        ("building", Self::Building),
        ("pool", Self::Pool),
        ("tree", Self::Tree),
        ("stand", Self::Stand),
    ];

    pub fn usual_height(self, wall_height: f32) -> f32 {
        match self {
            Self::Block | Self::Wall => wall_height,
            Self::Building => 13.0,
            Self::Pool => 0.5,
            Self::Tree => 6.0,
            Self::Stand => 18.0,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Obstacle {
    pub shape: MultiPolygon,
    pub kind: ObstacleKind,
    pub height: f32,
}

/// In the engine's coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    pub from: Vec3,
    pub at: Vec3,
}

/// A model that is drawn in place of the ground and the walls, in the engine's coordinates.
pub(crate) struct Level {
    pub mesh: Mesh,
    pub relief: Relief,
    /// The heights of its storeys in the file, lowest first, and of the one that lies at 0 here.
    pub storeys: Vec<f32>,
    pub storey: f32,
}

/// The height of the floor, which the crowd is drawn on but does not feel.
pub(crate) struct Relief {
    pub corner: Vec2,
    pub cell: f32,
    pub width: usize,
    /// Row by row, from the south-west corner.
    pub heights: Vec<Option<f32>>,
}

impl Relief {
    pub fn height_at(&self, point: Vec2) -> f32 {
        let cell = ((point - self.corner) / self.cell).as_usizevec2();
        let height = self.heights.get(cell.y * self.width + cell.x.min(self.width - 1));
        height.copied().flatten().unwrap_or(0.0)
    }
}

#[derive(Clone)]
pub(crate) struct Scenery {
    /// The ground within the walls, obstacles included.
    pub walkable: MultiPolygon,
    /// A level is cut off at this height.
    pub wall_height: f32,
    pub obstacles: Vec<Obstacle>,
    pub camera: Option<Viewpoint>,
    /// The side of a cell, in metres, if the world is made of cells whose corners lie at multiples of it.
    pub cell: Option<f64>,
    pub level: Option<Arc<Level>>,
}

impl Scenery {
    pub fn around(walkable: MultiPolygon) -> Self {
        Self { walkable, wall_height: WALL_HEIGHT, obstacles: Vec::new(), camera: None, cell: None, level: None }
    }

    /// Of an obstacle that gives none. A level's own walls may be of any height.
    pub fn block_height(&self) -> f32 {
        if self.level.is_some() { WALL_HEIGHT } else { self.wall_height }
    }

    pub fn floor(&self) -> MultiPolygon {
        if self.obstacles.is_empty() {
            return self.walkable.clone();
        }
        self.walkable.difference(&union(self.obstacles.iter().flat_map(|obstacle| &obstacle.shape)))
    }
}
