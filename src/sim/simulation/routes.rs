//! The route and plan stages.

use super::Simulation;
use crate::sim::courtesy::Courtesy;
use crate::sim::pace;
use crate::sim::planner::Planner;
use crate::sim::route::{Need, Router};

/// Before the first step, searches get the budget of this many steps, so that a crowd sets out together.
const HEAD_START: u32 = 400;

/// A macro, as a method would borrow the whole simulation.
macro_rules! courtesy {
    ($this:ident, $may_anyone_stand:ident) => {
        Courtesy {
            agents: &$this.agents,
            plans: &$this.plans,
            crowds: &$this.setup.crowds,
            grid: &$this.grid,
            navigator: &$this.navigator,
            preferred: &mut $this.preferred,
            clock: $this.clock,
            may_anyone_stand: $may_anyone_stand,
        }
    };
}

impl Simulation {
    /// Finds everyone's way, so that the next snapshot knows who faces where, and who has no route.
    pub(super) fn set_out(&mut self) {
        self.prepare_routes();
        if self.clock.step == 0 {
            self.solve_the_terrain();
        }
        for budget in [self.setup.routing.budget.saturating_mul(HEAD_START), 0] {
            let needs = self.route();
            self.plan(needs, budget);
        }
    }

    pub(super) fn route(&mut self) -> Vec<(usize, Need)> {
        for slot in self.groups.survey(&self.agents, &self.plans, &self.navigator, &self.peers) {
            self.planner().next_task(slot);
        }
        let Self { setup, agents, plans, groups, navigator, timeline, preferred, .. } = self;
        pace::set_speeds(agents, plans, &setup.zones, groups, self.clock);
        let (clock, instruction_set) = (self.clock, setup.instruction_set);
        let (may_anyone_stand, may_anyone_leave) = Default::default();
        let router =
            Router { navigator, plans, groups, timeline, clock, instruction_set, may_anyone_stand, may_anyone_leave };
        let mut needs = router.route(agents, preferred);
        let may_anyone_stand = router.may_anyone_stand.into_inner();
        self.may_anyone_leave = router.may_anyone_leave.into_inner();
        groups.draw_together(agents, plans, navigator, preferred);
        self.mind_others(&mut needs, may_anyone_stand);

        let Self { setup, agents, navigator, preferred, grid, terrain, peers, .. } = self;
        for (slot, way_out) in self.doors.close(&setup.doors, &setup.world, navigator, (agents, grid, peers)) {
            preferred[slot] = way_out * agents.bodies[slot].speed;
            agents.journeys[slot].restart(self.clock.step);
            needs.retain(|&(other, need)| other != slot || need == Need::NextTask);
        }
        terrain.recoil(agents, grid, preferred);
        needs
    }

    /// Lets people give way. On a cluster, it first fetches the neighbours, if they or the planner will look at any.
    fn mind_others(&mut self, needs: &mut [(usize, Need)], may_anyone_stand: bool) {
        let (may_anyone_stand, gives_way) = (self.peers.any(may_anyone_stand), self.setup.routing.gives_way);
        if self.peers.are_any() {
            let courtesy = courtesy!(self, may_anyone_stand);
            let may_claim = !self.claims.is_empty() || held_up(needs).any(|slot| courtesy.plea(slot).is_some());
            if !self.peers.any(gives_way && may_claim || needs.iter().any(|&(_, need)| need == Need::Room)) {
                return;
            }
            self.look_across(Courtesy::reach(self.navigator.largest_radius), Some(needs));
        }
        if gives_way {
            courtesy!(self, may_anyone_stand).give_way(&mut self.claims, held_up(needs), &self.peers);
        }
    }

    pub(super) fn planner(&mut self) -> Planner<'_> {
        let Self { agents, plans, groups, navigator, peers, .. } = self;
        Planner { agents, plans, groups, navigator, peers, clock: self.clock }
    }

    pub(super) fn plan(&mut self, needs: Vec<(usize, Need)>, budget: u32) {
        let Self { agents, plans, groups, navigator, grid, searches, peers, .. } = self;
        Planner { agents, plans, groups, navigator, peers, clock: self.clock }.serve(needs, grid, searches, budget);
    }
}

fn held_up(needs: &[(usize, Need)]) -> impl Iterator<Item = usize> {
    needs.iter().filter(|(_, need)| matches!(need, Need::Room | Need::Passage)).map(|&(slot, _)| slot)
}
