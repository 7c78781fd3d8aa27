//! A place in a story. What films, measures and exports a crowd needs to know no more than this.

use super::trails::Trails;
use super::{Footage, SAME_TIME, Story, Take};
use crate::InputError;
use crate::sim::geometry::Bounds;
use crate::sim::simulation::draw_velocity;
use crate::sim::{DebugDraw, Overlay, Simulation, Snapshot};
use std::cell::OnceCell;
use std::sync::Arc;

/// A run agrees with a frame if it has everyone this close to where that has, in metres.
const AGREEMENT: f32 = 0.005;

enum Source {
    Run(Box<Take>),
    /// With the number of the frame, and a run of it for the overlays that frames say nothing of.
    Frames(Arc<Footage>, usize, Option<Box<Take>>),
}

pub(crate) struct Playhead {
    source: Source,
    /// That of a run is made when it is asked for.
    snapshot: OnceCell<Arc<Snapshot>>,
    trails: Trails,
}

impl From<Take> for Playhead {
    fn from(take: Take) -> Self {
        Self { source: Source::Run(take.into()), snapshot: OnceCell::new(), trails: Trails::default() }
    }
}

impl Playhead {
    /// At the start.
    pub fn new(story: &Story) -> Result<Self, InputError> {
        Ok(match story {
            Story::Run(journal) => Take::new(journal.clone()).into(),
            Story::Frames(footage) => Self {
                snapshot: Arc::new(footage.frame(0)?).into(),
                source: Source::Frames(footage.clone(), 0, None),
                trails: Trails::default(),
            },
        })
    }

    pub fn take(&self) -> Option<&Take> {
        if let Source::Run(take) = &self.source { Some(take) } else { None }
    }

    pub fn take_mut(&mut self) -> Option<&mut Take> {
        let Source::Run(take) = &mut self.source else { return None };
        self.snapshot.take();
        Some(take)
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        self.snapshot.get_or_init(|| self.take().map(Take::snapshot).unwrap_or_default().into())
    }

    pub fn time(&self) -> f64 {
        self.take().map_or_else(|| self.snapshot().time, |take| take.simulation.time())
    }

    pub fn has_reached(&self, time: f64) -> bool {
        self.time() >= time - SAME_TIME
    }

    pub fn is_over(&self) -> bool {
        match &self.source {
            Source::Run(take) => take.is_over(),
            Source::Frames(footage, number, _) => number + 1 == footage.reel.tempo().frames,
        }
    }

    /// Goes on by a step or a frame. A controller's failure, such as an error in a script, counts as bad input.
    pub fn advance(&mut self) -> Result<(), InputError> {
        let Some(take) = self.take_mut() else { return self.seek(self.time() + self.snapshot().dt) };
        take.step();
        let stop = |fault| InputError::new(fault, format!("the run stopped at {:.2} s", take.simulation.time()));
        take.simulation.fault().map(stop).map_or(Ok(()), Err)
    }

    /// Goes to the first frame of some footage, and keeps its trails.
    pub fn show(&mut self, footage: &Arc<Footage>) -> Result<(), InputError> {
        (self.snapshot, self.source) = (Arc::new(footage.frame(0)?).into(), Source::Frames(footage.clone(), 0, None));
        Ok(())
    }

    /// Goes to the first frame at or after a time. A run stays where it is.
    pub fn seek(&mut self, time: f64) -> Result<(), InputError> {
        if let Source::Frames(footage, number, _) = &mut self.source {
            let wanted = footage.reel.tempo().frame_at(time);
            if wanted != *number {
                (self.snapshot, *number) = (Arc::new(footage.frame(wanted)?).into(), wanted);
            }
        }
        Ok(())
    }

    /// A run's trails grow only if this is called as it goes.
    pub fn draw(&mut self, overlays: &[Overlay], view: Bounds) -> DebugDraw {
        let (mut drawing, crowd) = (DebugDraw::new(Some(view)), self.snapshot().clone());
        if overlays.iter().any(|overlay| overlay.needs_simulation()) {
            match self.simulation_for(overlays, view) {
                Some(simulation) => simulation.draw(overlays, view, &mut drawing),
                None if overlays.contains(&Overlay::Velocities) => draw_velocities(&crowd, &mut drawing),
                None => {}
            }
        }
        if let Some(territories) = crowd.territories.as_ref().filter(|_| overlays.contains(&Overlay::Regions)) {
            territories.draw(&crowd, &mut drawing);
        }
        if !overlays.contains(&Overlay::Trails) {
            self.trails = Trails::default();
            return drawing;
        }
        if let Source::Frames(footage, ..) = &self.source {
            for time in self.trails.gaps(crowd.time) {
                let past = footage.frame(footage.reel.tempo().frame_at(time)).unwrap_or_default();
                self.trails.note(&past, time, view);
            }
        }
        self.trails.draw(&crowd, view, &mut drawing);
        drawing
    }

    /// A recording is simulated again, which is of use only if that has everyone where the frame has.
    fn simulation_for(&mut self, overlays: &[Overlay], view: Bounds) -> Option<&Simulation> {
        let crowd = self.snapshot().clone();
        let (take, is_rerun) = match &mut self.source {
            Source::Run(take) => (take, false),
            Source::Frames(footage, _, rerun) => {
                let journal = footage.journal.as_ref()?;
                (rerun.get_or_insert_with(|| Take::new(journal.clone()).rewindable().into()), true)
            }
        };
        take.simulation.let_controllers_draw(overlays.contains(&Overlay::Controllers).then_some(view));
        if !is_rerun {
            return Some(&take.simulation);
        }
        take.seek(crowd.step.min(take.journal.steps));
        let (simulation, ahead) = (&take.simulation, (take.simulation.time() - crowd.time) as f32);
        let mut agents =
            crowd.ids.iter().zip(&crowd.positions).filter_map(|(&id, at)| Some((simulation.agent(id)?, at)));
        let agrees =
            agents.all(|(agent, at)| (agent.position() - ahead * agent.velocity()).distance(at.truncate()) < AGREEMENT);
        agrees.then_some(simulation)
    }
}

fn draw_velocities(crowd: &Snapshot, drawing: &mut DebugDraw) {
    for (position, &velocity) in crowd.positions.iter().zip(&crowd.velocities) {
        draw_velocity(position.truncate(), velocity, drawing);
    }
}
