//! The entries of a [`Registry`](crate::Registry).

use super::controllers::AgentController;
use super::nav::{Graph, Ground, Heuristic, Pathfinder};
use super::{Layer, Parameter, ParameterValues, Partitioner};
use std::sync::Arc;

/// The controller of a crowd that names none.
pub(crate) const DEFAULT_CONTROLLER: &str = "pedestrian";

type Build<T, On> = dyn Fn(&ParameterValues, &On) -> Box<T> + Send + Sync;

/// A name, its parameters, and how to make a `T` from their values. `help` is one line for `throng list`.
pub struct Kind<T: ?Sized, On = ()> {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) parameters: Vec<Parameter>,
    build: Arc<Build<T, On>>,
}

/// A controller for a [`Registry`](crate::Registry).
pub type ControllerKind = Kind<dyn AgentController>;
/// A graph for a [`Registry`](crate::Registry). One is made for each size of body, and again when a door opens or
/// shuts.
pub type GraphKind = Kind<dyn Graph, Ground>;
/// A layer of the terrain for a [`Registry`](crate::Registry). Each run makes its own, on the floor with all doors
/// open.
pub type LayerKind = Kind<dyn Layer, Ground>;
/// A pathfinder for a [`Registry`](crate::Registry).
pub type PathfinderKind = Kind<dyn Pathfinder>;
/// A heuristic for a [`Registry`](crate::Registry).
pub type HeuristicKind = Kind<dyn Heuristic>;
/// A partitioner for a [`Registry`](crate::Registry).
pub type PartitionerKind = Kind<dyn Partitioner>;

impl<T: ?Sized, On> Kind<T, On> {
    pub(crate) fn of(
        name: &'static str,
        help: &'static str,
        parameters: &[Parameter],
        build: impl Fn(&ParameterValues, &On) -> Box<T> + Send + Sync + 'static,
    ) -> Self {
        Self { name, help, parameters: parameters.to_vec(), build: Arc::new(build) }
    }

    /// With the default of each parameter.
    pub(crate) fn with_defaults(self) -> Chosen<T, On> {
        let values = ParameterValues(self.parameters.iter().map(|it| (it.name.clone(), it.default)).collect());
        Chosen { kind: self, values }
    }

    pub(crate) fn replace_in(self, kinds: &mut Vec<Self>) {
        kinds.retain(|other| other.name != self.name);
        kinds.push(self);
    }
}

impl<T: ?Sized, On> Clone for Kind<T, On> {
    fn clone(&self) -> Self {
        Self { parameters: self.parameters.clone(), build: self.build.clone(), ..*self }
    }
}

macro_rules! constructors {
    ($($part:ident),*) => {$(
        impl Kind<dyn $part> {
            /// Declares one that `build` makes from the values of its parameters.
            pub fn new<T: $part + 'static>(
                name: &'static str,
                help: &'static str,
                parameters: &[Parameter],
                build: impl Fn(&ParameterValues) -> T + Send + Sync + 'static,
            ) -> Self {
                Self::of(name, help, parameters, move |values, ()| Box::new(build(values)))
            }
        }
    )*};
}

pub(crate) use constructors;

constructors!(AgentController, Pathfinder, Heuristic, Partitioner);

macro_rules! constructors_on_the_ground {
    ($($part:ident),*) => {$(
        impl Kind<dyn $part, Ground> {
            /// Declares one that `build` makes from the values of its parameters, and the ground.
            pub fn new<T: $part + 'static>(
                name: &'static str,
                help: &'static str,
                parameters: &[Parameter],
                build: impl Fn(&ParameterValues, &Ground) -> T + Send + Sync + 'static,
            ) -> Self {
                Self::of(name, help, parameters, move |values, ground| Box::new(build(values, ground)))
            }
        }
    )*};
}

constructors_on_the_ground!(Graph, Layer);

/// A kind, with a scenario's values for it.
pub(crate) struct Chosen<T: ?Sized, On = ()> {
    pub kind: Kind<T, On>,
    pub values: ParameterValues,
}

impl<T: ?Sized, On> Clone for Chosen<T, On> {
    fn clone(&self) -> Self {
        Self { kind: self.kind.clone(), values: self.values.clone() }
    }
}

impl<T: ?Sized, On> Chosen<T, On> {
    pub fn build_on(&self, on: &On) -> Box<T> {
        (self.kind.build)(&self.values, on)
    }
}

impl<T: ?Sized> Chosen<T> {
    pub fn build(&self) -> Box<T> {
        self.build_on(&())
    }
}
