//! Observed people in a world that has exits: whoever's track ends in one has left by it.

use super::Tracks;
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
    /// Whether the tracks count it as gone, by no exit.
    has_vanished: bool,
}

pub(crate) struct TracksWithExits {
    tracks: Arc<Tracks>,
    exits: usize,
    /// By frame, and then by id.
    departures: Vec<Departure>,
}

impl TracksWithExits {
    pub fn new(tracks: Arc<Tracks>, setup: &Setup) -> Self {
        let (areas, shift) = (
            Vec::from_iter(setup.exits.iter().map(|exit| Area::new(&exit.shape))),
            (tracks.origin - setup.world.origin).as_vec2(),
        );
        let departures = tracks.endings().filter_map(|(id, frame, last_move, has_vanished)| {
            // Other programs write no row for the frame in which someone leaves, so they get one more move.
            let end = last_move.end + shift;
            let path = Segment::new(end, if has_vanished { end + last_move.along() } else { end });
            Some(Departure { frame, id, exit: areas.iter().position(|area| area.is_entered_by(path))?, has_vanished })
        });
        let mut departures = Vec::from_iter(departures);
        departures.sort_by_key(|departure| departure.frame);
        Self { tracks, exits: areas.len(), departures }
    }
}

impl Reel for TracksWithExits {
    fn tempo(&self) -> Tempo {
        self.tracks.tempo()
    }

    fn frame(&self, number: usize) -> Result<Snapshot, InputError> {
        let mut frame = self.tracks.frame(number)?;
        frame.tally.left_by_exit = vec![0; self.exits];
        for departure in self.departures.iter().take_while(|it| it.frame <= number) {
            frame.tally.left_by_exit[departure.exit] += 1;
            frame.tally.vanished -= u64::from(departure.has_vanished);
            if departure.frame == number
                && let Ok(index) = frame.ids.binary_search(&departure.id)
            {
                frame.statuses[index] = Status::Left;
                frame.exits_taken.push((departure.id, departure.exit));
            }
        }
        Ok(frame)
    }
}
