//! Solves the fields in use again when the costs have changed, a little in each step. People follow the last field
//! until the next is whole.

use super::Crowd;
use crate::sim::columns::Columns;
use crate::sim::goals::Aim;
use crate::sim::goals::place::PlaceId;
use crate::sim::journey::Way;
use crate::sim::nav::{Flood, March, Navigator};
use crate::sim::plans::Plans;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A vertex of a mesh takes about as long as this many cells.
const CELLS_PER_VERTEX: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Medium {
    /// That of a size of body.
    Mesh(u8),
    Cells,
}

#[derive(Clone, Serialize, Deserialize)]
enum Job {
    March(March, u8),
    Flood(Flood),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Solver {
    /// The fields that have a detour, or will once their job is done.
    fields: BTreeSet<(PlaceId, Medium)>,
    jobs: Vec<(PlaceId, Job)>,
}

impl Solver {
    pub fn is_idle(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Takes on the fields in use that have no detour; or, if the costs `have_changed`, all of them.
    pub fn begin(&mut self, navigator: &mut Navigator, crowd: &Crowd<'_>, have_changed: bool) {
        let own = (!navigator.costs.are_plain()).then(|| in_use(navigator, crowd.agents, crowd.plans));
        let wanted = BTreeSet::from_iter(own.into_iter().flat_map(|own| crowd.peers.gather(own)).flatten());
        if have_changed {
            for &(place, medium) in std::mem::take(&mut self.fields).difference(&wanted) {
                match medium {
                    Medium::Mesh(size_class) => navigator.set_detour(place, size_class, None),
                    Medium::Cells => navigator.set_cell_detour(place, None),
                }
            }
        }
        let job = |(place, medium)| match medium {
            Medium::Mesh(size_class) => (place, Job::March(navigator.march(place, size_class), size_class)),
            Medium::Cells => (place, Job::Flood(navigator.flood(place))),
        };
        self.jobs = Vec::from_iter(wanted.difference(&self.fields).copied()).into_par_iter().map(job).collect();
        self.fields.extend(wanted);
    }

    /// Spends a `budget` of cells.
    pub fn advance(&mut self, navigator: &mut Navigator, budget: u32) {
        let (share, costs) = (budget.div_ceil(self.jobs.len().max(1) as u32), &navigator.costs);
        self.jobs.par_iter_mut().for_each(|(_, job)| match job {
            Job::March(march, size_class) => {
                march.advance(navigator.site(*size_class), costs, share.div_ceil(CELLS_PER_VERTEX));
            }
            Job::Flood(flood) => flood.advance(navigator.lattice(), costs, share),
        });
        let is_done = |(_, job): &mut (PlaceId, Job)| match job {
            Job::March(march, _) => march.is_done(),
            Job::Flood(flood) => flood.is_done(),
        };
        for (place, job) in self.jobs.extract_if(.., is_done) {
            match job {
                Job::March(march, size_class) => navigator.set_detour(place, size_class, Some(march.finish())),
                Job::Flood(flood) => navigator.set_cell_detour(place, Some(flood.finish())),
            }
        }
    }

    pub fn settle_in(&mut self, navigator: &Navigator) {
        for (_, job) in &mut self.jobs {
            if let Job::March(march, _) = job {
                march.field.settle_in(&navigator.world);
            }
        }
    }

    /// The floor has changed under the jobs.
    pub fn drop_jobs(&mut self) {
        self.jobs.clear();
    }
}

fn in_use(navigator: &Navigator, agents: &Columns, plans: &Plans) -> BTreeSet<(PlaceId, Medium)> {
    let (mut wanted, mut choosers) = (BTreeSet::new(), BTreeSet::new());
    for (slot, journey) in agents.journeys.iter().enumerate() {
        let (plan, rule) = (&plans[journey], navigator.setup().cell_rule(agents.bodies[slot].controller));
        let Aim::Place(place) = plan.task.aim else { continue };
        if !navigator.has_field(place) || rule.is_some_and(|rule| rule.is_local()) {
            continue;
        }
        // One whom the cells lead nowhere falls back on the mesh.
        let has_flow = || journey.way == Way::Cells || navigator.flow(place).cost(agents.lodgings[slot].cell).is_some();
        let mesh = (rule.is_none() || !has_flow()).then_some(Medium::Mesh(journey.size_class));
        for medium in rule.map(|_| Medium::Cells).into_iter().chain(mesh) {
            wanted.insert((navigator.resolve(place), medium));
            choosers.extend((plan.may_choose_exit() || navigator.resolve(place) != place).then_some(medium));
        }
    }
    wanted.extend(choosers.into_iter().flat_map(|medium| navigator.exits_to_weigh().map(move |it| (it, medium))));
    wanted
}
