//! The way to a value in a scenario.

use crate::scenario::tree::{Node, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Step {
    Name(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// As in a file, a lone value counts as a list of one, text as a table of a `name`, and a number as one of a `mean`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub(super) Vec<Step>);

impl Key {
    /// From steps that are joined by dots, as in `crowd.0.speed`.
    pub fn of(dotted: &str) -> Self {
        Self(dotted.split('.').map(|step| step.parse().map_or_else(|_| step.into(), Step::Index)).collect())
    }

    pub fn then(&self, step: impl Into<Step>) -> Self {
        Self(self.0.iter().cloned().chain([step.into()]).collect())
    }

    /// With more steps, which are joined by dots.
    pub fn join(&self, dotted: &str) -> Self {
        Self([self.0.clone(), Self::of(dotted).0].concat())
    }

    /// Its first `steps`.
    pub fn start(&self, steps: usize) -> Self {
        Self(self.0.iter().take(steps).cloned().collect())
    }

    pub fn name(&self, step: usize) -> Option<&str> {
        if let Step::Name(name) = self.0.get(step)? { Some(name) } else { None }
    }

    /// Whatever indices come after it.
    pub(super) fn last_name(&self) -> &str {
        (0..self.0.len()).rev().find_map(|step| self.name(step)).unwrap_or_default()
    }

    pub fn index(&self, step: usize) -> Option<usize> {
        if let Step::Index(index) = self.0.get(step)? { Some(*index) } else { None }
    }

    pub fn find<'a>(&self, root: &'a Node) -> Option<&'a Node> {
        self.0.iter().try_fold(root, |node, step| match (step, &node.value) {
            (Step::Index(index), _) => node.items().get(*index),
            (Step::Name(name), Value::Text(_)) if name == "name" => Some(node),
            (Step::Name(name), Value::Integer(_) | Value::Float(_)) if name == "mean" => Some(node),
            (Step::Name(name), _) => node.get(name),
        })
    }
}
