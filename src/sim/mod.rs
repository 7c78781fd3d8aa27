//! The crowd and its step. Nothing here knows of GPUs, windows or files.
//!
//! The engine works in metres and seconds, in `f32` about the centre of the world, with x east and y north.

mod agent;
mod buckets;
mod cluster;
mod columns;
mod command;
mod commit;
pub(crate) mod controllers;
mod courtesy;
mod debug_draw;
mod detail;
pub(crate) mod distribution;
pub(crate) mod doors;
pub(crate) mod events;
pub(crate) mod geometry;
pub(crate) mod goals;
mod grid;
mod groups;
pub(crate) mod hazard;
mod journey;
mod live;
pub(crate) mod matching;
pub(crate) mod nav;
pub(crate) mod occupancy;
pub(crate) mod pace;
mod parameters;
pub(crate) mod partition;
mod planner;
pub(crate) mod plans;
pub(crate) mod random;
pub(crate) mod region;
pub(crate) mod registry;
mod roster;
mod route;
pub(crate) mod server;
pub(crate) mod setup;
pub(crate) mod simd;
mod simulation;
mod snapshot;
mod sources;
mod steer;
pub(crate) mod timings;
pub(crate) mod triangulation;
mod walls;
pub(crate) mod world;

pub use agent::{Agent, AgentId};
pub use command::Command;
pub use controllers::{Actions, AgentController, Batch, EachAgent, Surroundings};
pub use debug_draw::DebugDraw;
pub use geometry::Segment;
pub use goals::{Goal, Progress, Task};
pub use live::{LiveSimulation, Moment};
pub use nav::{Edge, Graph, Ground, Heuristic, Node, Outcome, Pathfinder, Problem};
pub use parameters::{Parameter, ParameterValues};
pub use partition::{Division, Fitness, Partitioner, Score};
pub use random::Random;
pub use registry::{ControllerKind, GraphKind, HeuristicKind, Kind, PartitionerKind, PathfinderKind};
pub use server::{Answer, Database, Entity, Object, Replica, UpdateList, Value};
pub use simulation::Simulation;
pub use snapshot::{Answers, Snapshot, Status, Tally};

pub(crate) use debug_draw::{Badge, BadgeKind, Fill, Line};
pub(crate) use live::{Probe, Sample};
pub(crate) use nav::{free_space, wall_radius};
pub(crate) use simulation::{Dossier, Overlay, Trails};
