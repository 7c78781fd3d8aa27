//! The dead. They leave the columns, so that no stage spends time on them, and stay in the snapshots.

use super::Simulation;
use crate::sim::columns::Body;
use crate::sim::commit::{Departure, agent_hash};
use crate::sim::geometry::Area;
use crate::sim::journey::Way;
use crate::sim::{Snapshot, Status};
use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Corpse {
    body: Body,
    position: Vec2,
    facing: Vec2,
}

impl Simulation {
    /// Only in the apply stage: the index stage then drops them from the columns.
    pub(super) fn kill(&mut self, slots: Vec<usize>) {
        for slot in slots {
            let (body, motion, journey) =
                (self.agents.bodies[slot], self.agents.motions[slot], self.agents.journeys[slot]);
            if journey.way == Way::Left {
                continue;
            }
            // Before the first step, nobody has a preferred velocity to face along.
            let facing = if slot < self.preferred.len() { self.facing(slot) } else { Vec2::ZERO };
            let hash = agent_hash(body.id, motion);
            self.corpses.push(Corpse { body, position: motion.position, facing });
            self.departures.push(Departure { id: body.id, plan: journey.plan, slot, exit: None, hash });
            self.agents.journeys[slot].way = Way::Left;
            self.hash_of_the_departed = self.hash_of_the_departed.wrapping_add(hash);
            self.groups.note_departure(body.id, None);
            self.registrar.forget(body.id, Some(motion.position));
            self.grid.note_change();
            self.tally.dead += 1;
        }
        self.corpses.sort_by_key(|corpse| corpse.body.id);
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
    pub(super) fn with_the_dead(&self, mut snapshot: Snapshot) -> Snapshot {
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
        let dead = Vec::from_iter(self.corpses.iter().map(|it| (ids.partition_point(|&id| id < it.body.id), it)));
        merge(ids, &dead, |it| it.body.id);
        merge(positions, &dead, |it| it.position.extend(0.0));
        merge(velocities, &dead, |_| Vec2::ZERO);
        merge(facings, &dead, |it| it.facing);
        merge(statuses, &dead, |_| Status::Dead);
        merge(radii, &dead, |it| it.body.radius);
        merge(crowds, &dead, |it| it.body.crowd);
        merge(controllers, &dead, |it| it.body.controller);
        if self.regions.is_some() {
            merge(&mut snapshot.regions, &dead, |_| u8::MAX);
        }
        snapshot
    }
}
