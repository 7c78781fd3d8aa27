//! All that a scenario can choose by name.

use crate::anim::{self, AnimationController, AnimationKind};
use crate::avatar::{CharacterRepresentation, RepresentationKind, representations};
use crate::sim::controllers::cells::{k_paths, layered};
use crate::sim::controllers::{
    orca, pedestrian, remote, reynolds, social_force, speed_model, user, wander, wander_avoid,
};
use crate::sim::nav::{astar, grid, navmesh};
use crate::sim::registry::constructors;
use crate::sim::{ControllerKind, GraphKind, HeuristicKind, Kind, Parameter, ParameterValues, PathfinderKind};
use crate::sim::{LayerKind, PartitionerKind, partition, terrain};

constructors!(AnimationController, CharacterRepresentation);

/// Everything that a scenario can choose by name. The default holds what comes with Throng.
///
/// What is added takes the place of any other of the same name.
#[derive(Clone)]
pub struct Registry {
    pub(crate) controllers: Vec<ControllerKind>,
    pub(crate) graphs: Vec<GraphKind>,
    pub(crate) pathfinders: Vec<PathfinderKind>,
    pub(crate) heuristics: Vec<HeuristicKind>,
    pub(crate) layers: Vec<LayerKind>,
    pub(crate) partitioners: Vec<PartitionerKind>,
    pub(crate) representations: Vec<RepresentationKind>,
    pub(crate) animations: Vec<AnimationKind>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            controllers: vec![
                pedestrian::kind(),
                orca::kind(),
                social_force::kind(),
                speed_model::kind(),
                reynolds::kind(),
                wander::kind(),
                wander_avoid::kind(),
                layered::kind(),
                k_paths::kind(),
                user::kind(),
                remote::kind(),
            ],
            graphs: vec![navmesh::kind(), grid::kind()],
            pathfinders: astar::kinds(),
            heuristics: astar::heuristics(),
            layers: terrain::layer::kinds(),
            partitioners: partition::kinds(),
            representations: representations::kinds(),
            animations: anim::controllers::kinds(),
        }
    }
}

impl Registry {
    /// Adds a controller.
    pub fn add_controller(&mut self, kind: ControllerKind) -> &mut Self {
        kind.replace_in(&mut self.controllers);
        self
    }

    /// Adds a graph.
    pub fn add_graph(&mut self, kind: GraphKind) -> &mut Self {
        kind.replace_in(&mut self.graphs);
        self
    }

    /// Adds a pathfinder.
    pub fn add_pathfinder(&mut self, kind: PathfinderKind) -> &mut Self {
        kind.replace_in(&mut self.pathfinders);
        self
    }

    /// Adds a heuristic.
    pub fn add_heuristic(&mut self, kind: HeuristicKind) -> &mut Self {
        kind.replace_in(&mut self.heuristics);
        self
    }

    /// Adds a layer of the terrain.
    pub fn add_layer(&mut self, kind: LayerKind) -> &mut Self {
        kind.replace_in(&mut self.layers);
        self
    }

    /// Adds a way to divide a crowd among servers.
    pub fn add_partitioner(&mut self, kind: PartitionerKind) -> &mut Self {
        kind.replace_in(&mut self.partitioners);
        self
    }

    /// Adds a way to draw characters.
    pub fn add_representation(&mut self, kind: RepresentationKind) -> &mut Self {
        kind.replace_in(&mut self.representations);
        self
    }

    /// Adds an animation controller.
    pub fn add_animation(&mut self, kind: AnimationKind) -> &mut Self {
        kind.replace_in(&mut self.animations);
        self
    }
}
