//! The dead. They leave the columns, so that no stage spends time on them, and stay in the snapshots.

use super::Simulation;
use crate::sim::columns::Body;
use crate::sim::commit::{Departure, agent_hash};
use crate::sim::geometry::Area;
use crate::sim::journey::Way;
use crate::sim::{AgentId, Snapshot, Status};
use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Corpse {
    body: Body,
    position: Vec2,
    facing: Vec2,
}

impl Simulation {
    /// Only just before the index stage, which drops them from the columns; and on all ranks at once.
    pub(super) fn kill(&mut self, slots: Vec<usize>) {
        let mut fallen = Vec::new();
        for slot in slots {
            let (body, motion, journey) =
                (self.agents.bodies[slot], self.agents.motions[slot], self.agents.journeys[slot]);
            if !self.agents.is_present(slot) {
                continue;
            }
            // Before the first step, nobody has a preferred velocity to face along.
            let facing = if slot < self.preferred.len() { self.facing(slot) } else { Vec2::ZERO };
            let hash = agent_hash(body.id, motion);
            self.corpses.push(Corpse { body, position: motion.position, facing });
            fallen.push((Departure { id: body.id, plan: journey.plan, slot, exit: None, hash }, motion.position));
            self.agents.journeys[slot].way = Way::Left;
        }
        self.departures.extend(fallen.iter().map(|(departure, _)| departure.clone()));
        for (departure, position) in self.peers.pool(fallen) {
            self.see_off(&departure, Some(position));
            self.tally.dead += 1;
        }
        self.sort_corpses();
    }

    pub(super) fn sort_corpses(&mut self) {
        self.corpses.sort_by_key(|corpse| corpse.body.id);
    }

    pub(super) fn places_of_the_dead(&self) -> impl Iterator<Item = Vec2> {
        self.corpses.iter().map(|corpse| corpse.position)
    }

    pub(super) fn kill_within(&mut self, area: &Area) {
        self.kill((0..self.agents.len()).filter(|&slot| area.contains(self.agents.motions[slot].position)).collect());
    }

    /// Follows an edit. `crowd_of` gives each one's new crowd, unless the edit has taken them away.
    pub(super) fn carry_corpses(&mut self, crowd_of: impl Fn(&Body) -> Option<usize>, shift: Vec2) {
        self.corpses.retain_mut(|corpse| {
            corpse.position += shift;
            crowd_of(&corpse.body).map(|crowd| corpse.body.crowd = crowd as u16).is_some()
        });
        self.tally.placed -= self.tally.dead - self.corpses.len() as u64;
        self.tally.dead = self.corpses.len() as u64;
    }

    /// Puts the dead among the living, in the order of the ids.
    pub(super) fn with_the_dead(&self, mut snapshot: Snapshot, is_kept: impl Fn(AgentId, Vec2) -> bool) -> Snapshot {
        fn merge<T: Copy>(column: &mut Vec<T>, dead: &[(usize, &Corpse)], value: impl Fn(&Corpse) -> T) {
            let (living, mut taken) = (std::mem::take(column), 0);
            for &(before, corpse) in dead {
                column.extend(&living[std::mem::replace(&mut taken, before)..before]);
                column.push(value(corpse));
            }
            column.extend(&living[taken..]);
        }
        if self.corpses.is_empty() {
            return snapshot;
        }
        let Snapshot { ids, positions, velocities, facings, statuses, radii, crowds, controllers, .. } = &mut snapshot;
        let kept = self.corpses.iter().filter(|corpse| is_kept(corpse.body.id, corpse.position));
        let dead = Vec::from_iter(kept.map(|it| (ids.partition_point(|&id| id < it.body.id), it)));
        merge(ids, &dead, |it| it.body.id);
        merge(positions, &dead, |it| it.position.extend(0.0));
        merge(velocities, &dead, |_| Vec2::ZERO);
        merge(facings, &dead, |it| it.facing);
        merge(statuses, &dead, |_| Status::Dead);
        merge(radii, &dead, |it| it.body.radius);
        merge(crowds, &dead, |it| it.body.crowd);
        merge(controllers, &dead, |it| it.body.controller);
        if snapshot.territories.is_some() {
            merge(&mut snapshot.regions, &dead, |_| u8::MAX);
        }
        snapshot
    }
}
