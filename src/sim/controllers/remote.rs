//! Agents whose minds are in another process. They make the moves that have come for this step, or else stand.

use super::{Actions, AgentController, Batch};
use crate::sim::packed::Column;
use crate::sim::server::Request;
use crate::sim::{AgentId, ControllerKind};
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(crate) const REMOTE: &str = "remote";

pub(crate) fn kind() -> ControllerKind {
    ControllerKind::new(REMOTE, "stands until a client of `throng serve` moves it", &[], |_| Remote)
}

/// What the clients ask for one step.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Orders {
    /// Ascending, each with its velocity.
    pub ids: Column<AgentId>,
    pub velocities: Column<Vec2>,
    pub requests: Vec<Request>,
}

/// The place of an id among ascending ones. They mostly have no gaps, and then it takes one look.
#[inline]
pub(crate) fn place_among(ids: &[AgentId], id: AgentId) -> Option<usize> {
    let guess = id.checked_sub(*ids.first()?)? as usize;
    if ids.get(guess) == Some(&id) { Some(guess) } else { ids[..guess.min(ids.len())].binary_search(&id).ok() }
}

pub(super) struct Remote;

impl AgentController for Remote {
    fn range(&self) -> f32 {
        0.0
    }

    fn steer(&self, batch: &Batch<'_>, actions: &mut Actions<'_>) {
        let Orders { ids, velocities, .. } = batch.scene.orders;
        for agent in batch.agents() {
            place_among(&ids.0, agent.id()).inspect(|&place| actions.walk(agent, velocities.0[place]));
        }
    }
}
