//! Evacuation by the k best paths, after Lozano, Morillo, Orduña, Cavero and Vigueras, "A new system architecture for
//! crowd simulation", 2009.
//!
//! A path is an exit and a first step, continued downhill. The walker heads for the first cell of the cheapest, free or
//! not. The server checks bodies and not cells here, so several may share one.

use super::cells::Cells;
use super::minds::{Mind, dice};
use super::protocol::{NACK, Turn, Welcome};
use super::replica::{Replica, row};
use anyhow::{Result, ensure};
use glam::Vec2;
use std::f32::consts::PI;

/// The weight of distance. Waiting and congestion have the rest.
const ALPHA: f32 = 0.5;
/// How many of the shortest paths are weighed: k.
const PATHS: usize = 4;
/// How many cells of each are looked at: l.
const LENGTH: usize = 8;
/// The seconds of standing after which someone who is refused may try any direction.
const PATIENCE: f32 = 4.0;

pub struct KPaths {
    /// Seconds.
    step: f32,
    cells: Cells,
    /// One for each exit.
    fields: Vec<Vec<f32>>,
    /// By id.
    stands: Vec<Stand>,
    /// For each cell that is taken, the longest that anyone in it has stood, in cycles.
    waiting: Vec<Option<u16>>,
}

/// Where someone has been, to within their radius, since a cycle.
#[derive(Clone, Copy)]
struct Stand {
    place: Vec2,
    since: u64,
}

const NOWHERE: Stand = Stand { place: Vec2::INFINITY, since: 0 };

struct Path<'a> {
    metres: f32,
    first: usize,
    field: &'a [f32],
}

impl KPaths {
    pub fn new(welcome: &Welcome) -> Result<Self> {
        ensure!(!welcome.exits.is_empty(), "k-paths needs an exit, and {} has none", welcome.scenario);
        let cells = Cells::new(&welcome.floor)?;
        let fields = Vec::from_iter(welcome.exits.iter().map(|exit| cells.field(exit)));
        Ok(Self { step: welcome.step, waiting: vec![None; cells.count()], cells, fields, stands: Vec::new() })
    }

    /// Notes which cells are taken, by anyone's agents.
    fn survey(&mut self, replica: &Replica, cycle: u64) {
        self.waiting.fill(None);
        for (id, position, radius) in replica.agents() {
            let stand = row(&mut self.stands, id, NOWHERE);
            if stand.place.distance(position) > radius {
                *stand = Stand { place: position, since: cycle };
            }
            let waiting = &mut self.waiting[self.cells.at(position)];
            *waiting = (*waiting).max(Some(u16::try_from(cycle - stand.since).unwrap_or(u16::MAX)));
        }
    }

    /// The cell to head for; none in an exit, or with no way to one. `pace` is in cycles a metre.
    fn choose(&self, cell: usize, pace: f32) -> Option<usize> {
        if self.fields.iter().any(|field| field[cell] == 0.0) {
            return None;
        }
        let mut shortest = Vec::<Path<'_>>::with_capacity(PATHS + 1);
        for (first, length) in self.cells.steps(cell) {
            for field in self.fields.iter().filter(|field| field[first].is_finite()) {
                let metres = length + field[first];
                let rank = shortest.partition_point(|other| other.metres <= metres);
                if rank < PATHS {
                    shortest.insert(rank, Path { metres, first, field });
                    shortest.truncate(PATHS);
                }
            }
        }
        let priced = shortest.iter().map(|path| (self.price(path, pace), path.first));
        priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, first)| first)
    }

    /// α · distance + (1 − α) · (waiting + congestion), all in cycles.
    fn price(&self, path: &Path<'_>, pace: f32) -> f32 {
        let cells = std::iter::successors(Some(path.first), |&cell| self.downhill(path.field, cell));
        // A cell that is taken costs the time to cross it once more.
        let delays = cells.take(LENGTH).filter_map(|cell| self.waiting[cell]).map(|stood| f32::from(stood) + pace);
        ALPHA * path.metres * pace + (1.0 - ALPHA) * delays.sum::<f32>()
    }

    fn downhill(&self, field: &[f32], cell: usize) -> Option<usize> {
        let lower = self.cells.steps(cell).filter(|&(next, _)| field[next] < field[cell]);
        lower.min_by(|a, b| (a.1 + field[a.0]).total_cmp(&(b.1 + field[b.0]))).map(|(next, _)| next)
    }

    /// How far off their way someone who was refused tries, in radians. Bodies that all press on would lock for good.
    fn swerve(&self, id: u32, cycle: u64) -> f32 {
        let stood = self.stands.get(id as usize).map_or(0, |stand| cycle - stand.since) as f32 * self.step;
        PI * (stood / PATIENCE).min(1.0) * dice(id, cycle)
    }
}

impl Mind for KPaths {
    fn think(&mut self, turn: &Turn, replica: &Replica) -> Vec<Vec2> {
        self.survey(replica, turn.cycle);
        Vec::from_iter((0..turn.ids.len()).map(|agent| {
            let (position, speed) = (turn.positions[agent], turn.speeds[agent]);
            let velocity = match self.choose(self.cells.at(position), 1.0 / (speed * self.step)) {
                Some(next) => (self.cells.centre(next) - position).normalize_or_zero() * speed,
                None => turn.preferred[agent],
            };
            match turn.verdicts[agent] {
                NACK => velocity.rotate(Vec2::from_angle(self.swerve(turn.ids[agent], turn.cycle))),
                _ => velocity,
            }
        }))
    }
}
