//! The stages that the ground has a hand in: hazards, costs and cells.

use super::Simulation;
use crate::sim::Snapshot;
use crate::sim::geometry::Bounds;
use crate::sim::gliding::Gliding;
use crate::sim::server::{Lodging, Lodgings};
use crate::sim::terrain::{Crowd, Paving};
use std::f64::consts::SQRT_2;
use std::sync::Arc;

/// A macro, as a method would borrow the whole simulation.
macro_rules! gliding {
    ($this:ident) => {
        Gliding {
            setup: &$this.setup,
            navigator: &$this.navigator,
            plans: &$this.plans,
            dangers: &$this.terrain.dangers,
            exits: $this.navigator.exits_to_weigh().collect(),
            peers: &$this.peers,
            clock: $this.clock,
        }
    };
}

impl Simulation {
    /// Lets the hazards grow and go, and kills those whom they catch.
    pub(super) fn face_hazards(&mut self) {
        self.outbreaks.advance(self.time());
        self.terrain.face(&self.outbreaks.present, &self.navigator);
        let mut caught = Vec::new();
        for hazard in &self.outbreaks.present {
            let near = self.grid.slots_near(Bounds::around(hazard.at, hazard.inner));
            caught.extend(near.chain(self.grid.newcomers(&self.agents)).filter(|&slot| {
                let position = self.agents.motions[slot].position;
                position.distance(hazard.at) < hazard.inner && self.doors.solid.walls.is_clear(hazard.at, position, 0.0)
            }));
        }
        if !self.outbreaks.present.is_empty() && self.peers.any(!caught.is_empty()) {
            self.kill(caught);
        }
    }

    pub(super) fn mind_the_terrain(&mut self, snapshot: Option<Snapshot>) {
        let Self { terrain, navigator, agents, plans, grid, groups, outbreaks, peers, .. } = self;
        terrain.step(navigator, Crowd { agents, plans, grid, groups, peers, snapshot }, &outbreaks.present, self.clock);
    }

    pub(super) fn solve_the_terrain(&mut self) {
        let Self { terrain, navigator, agents, plans, grid, groups, outbreaks, peers, .. } = self;
        let crowd = Crowd { agents, plans, grid, groups, peers, snapshot: None };
        terrain.solve_at_once(navigator, crowd, &outbreaks.present, self.clock);
    }

    pub(super) fn start_on_cells(&mut self) {
        let mut lodgings = self.take_lodgings();
        self.look_across_cells(true);
        gliding!(self).start_on_cells(&mut lodgings, &mut self.agents);
        self.lodgings = Some(lodgings);
        self.grid.note_change();
    }

    pub(super) fn glide(&mut self) {
        let mut lodgings = self.take_lodgings();
        self.look_across_cells(false);
        self.refused_steps = gliding!(self).step(&mut lodgings, &mut self.agents, &mut self.preferred);
        self.lodgings = Some(lodgings);
    }

    fn look_across_cells(&mut self, is_start: bool) {
        if self.peers.are_any() {
            let reach = gliding!(self).reach(&self.agents, is_start);
            self.look_across(reach, None);
        }
    }

    /// On a new lattice, everyone needs a new cell.
    fn take_lodgings(&mut self) -> Lodgings {
        self.lodgings.take().filter(|it| Arc::ptr_eq(&it.lattice, self.navigator.lattice())).unwrap_or_else(|| {
            self.agents.lodgings.fill(Lodging::default());
            self.new_lodgings()
        })
    }

    pub(super) fn new_lodgings(&self) -> Lodgings {
        let (lattice, Paving { radius, .. }) = (self.navigator.lattice(), self.setup.surface.paving);
        Lodgings::new(lattice.clone(), self.setup.rules.is_strict && lattice.cell < 2.0 * SQRT_2 * f64::from(radius))
    }
}
