//! Observed people in a world that has exits: whoever's track ends in one has left by it.

use super::tracks::{Tracks, count_until};
use crate::InputError;
use crate::sim::geometry::{Area, Segment};
use crate::sim::setup::Setup;
use crate::sim::story::{Reel, Tempo};
use crate::sim::{AgentId, Snapshot, Status};
use std::sync::Arc;

struct Departure {
    frame: usize,
    id: AgentId,
    exit: usize,
}

pub(crate) struct TracksWithExits {
    tracks: Arc<Tracks>,
    /// By frame, and then by id.
    departures: Vec<Departure>,
    /// Their frames, ascending: for each exit, and of those whom the tracks count as gone by no exit.
    by_exit: Vec<Vec<usize>>,
    vanished: Vec<usize>,
}

impl TracksWithExits {
    pub fn new(tracks: Arc<Tracks>, setup: &Setup) -> Self {
        let (areas, shift) = (
            Vec::from_iter(setup.exits.iter().map(|exit| Area::new(&exit.shape))),
            (tracks.origin - setup.world.origin).as_vec2(),
        );
        let (mut departures, mut by_exit, mut vanished) = (Vec::new(), vec![Vec::new(); areas.len()], Vec::new());
        let mut endings = Vec::from_iter(tracks.endings());
        endings.sort_by_key(|&(_, frame, ..)| frame);
        for (id, frame, last_move, has_vanished) in endings {
            // Other programs write no row for the frame in which someone leaves, so they get one more move.
            let end = last_move.end + shift;
            let path = Segment::new(end, if has_vanished { end + last_move.along() } else { end });
            let Some(exit) = areas.iter().position(|area| area.is_entered_by(path)) else { continue };
            departures.push(Departure { frame, id, exit });
            by_exit[exit].push(frame);
            vanished.extend(has_vanished.then_some(frame));
        }
        Self { tracks, departures, by_exit, vanished }
    }
}

impl Reel for TracksWithExits {
    fn tempo(&self) -> Tempo {
        self.tracks.tempo()
    }

    fn frame(&self, number: usize) -> Result<Snapshot, InputError> {
        let mut frame = self.tracks.frame(number)?;
        frame.tally.left_by_exit = self.by_exit.iter().map(|frames| count_until(frames, number)).collect();
        frame.tally.vanished -= count_until(&self.vanished, number);
        let earlier = self.departures.partition_point(|it| it.frame < number);
        for departure in self.departures[earlier..].iter().take_while(|it| it.frame == number) {
            if let Ok(index) = frame.ids.binary_search(&departure.id) {
                frame.statuses[index] = Status::Left;
                frame.exits_taken.push((departure.id, departure.exit));
            }
        }
        Ok(frame)
    }
}
