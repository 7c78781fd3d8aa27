//! The ids of a setup's people. They count from 1, until an edit to a run adds some people or takes some away.

use super::AgentId;
use super::plans::Tie;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roster(Option<Arc<[AgentId]>>);

impl Roster {
    pub fn new(ids: impl IntoIterator<Item = AgentId>) -> Self {
        Self(Some(ids.into_iter().collect()))
    }

    /// People are numbered from 0, through all crowds.
    pub fn id_of(&self, person: usize) -> AgentId {
        self.0.as_ref().map_or(person as AgentId + 1, |ids| ids[person])
    }

    /// For a tie that names someone as the setup does.
    pub fn translate(&self, tie: Tie) -> Tie {
        match tie {
            Tie::Alone => tie,
            Tie::Family(first) => Tie::Family(self.id_of(first as usize - 1)),
            Tie::Follower { leader, rank } => Tie::Follower { leader: self.id_of(leader as usize - 1), rank },
        }
    }
}
