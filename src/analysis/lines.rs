//! Who crosses a line, and when.

use super::{Places, Reading};
use crate::sim::AgentId;
use crate::sim::geometry::Segment;
use glam::Vec2;
use std::collections::HashSet;

/// Nearer than this, in metres, someone is on the line and has not yet crossed it. PedPy has the same.
const ON_THE_LINE: f32 = 1e-5;

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub id: AgentId,
    /// As seen from the line's first point.
    pub is_leftwards: bool,
}

pub(super) struct LineGauge {
    line: Segment,
    counted: HashSet<AgentId>,
    leftwards: u64,
    /// Of the first crossing and the last.
    times: Option<[f64; 2]>,
}

impl LineGauge {
    pub fn new([start, end]: [Vec2; 2]) -> Self {
        Self { line: Segment::new(start, end), counted: HashSet::new(), leftwards: 0, times: None }
    }

    /// Those who cross for the first time between two frames.
    pub fn cross(&mut self, before: &Places, now: &Places) -> Vec<Crossing> {
        let (line, near, mut found) = (self.line, self.line.bounds().grown(ON_THE_LINE), Vec::new());
        let mut earlier = before.ids.iter().zip(&before.positions).peekable();
        for (&id, &to) in now.ids.iter().zip(&now.positions) {
            while earlier.next_if(|&(&other, _)| other < id).is_some() {}
            let Some(path) = earlier.next_if(|&(&other, _)| other == id).map(|(_, &from)| Segment::new(from, to))
            else {
                continue;
            };
            let crosses = near.overlaps(path.bounds()) && line.distance_to_segment(path) < ON_THE_LINE;
            if crosses && line.distance_to(to) >= ON_THE_LINE && self.counted.insert(id) {
                let is_leftwards = line.along().perp_dot(to - line.start) > 0.0;
                self.leftwards += u64::from(is_leftwards);
                self.times.get_or_insert([now.time; 2])[1] = now.time;
                found.push(Crossing { id, is_leftwards });
            }
        }
        found
    }

    pub fn crossings(&self) -> u64 {
        self.counted.len() as u64
    }

    pub fn reading(&self) -> Reading {
        let span = self.times.map(|[first, last]| last - first).filter(|&span| span > 0.0);
        let flow = span.map(|span| (self.crossings() - 1) as f64 / span);
        Reading::Line {
            crossings: self.crossings(),
            leftwards: self.leftwards,
            first: self.times.map(|times| times[0]),
            last: self.times.map(|times| times[1]),
            specific_flow: flow.map(|flow| flow / f64::from(self.line.along().length())),
            flow,
        }
    }
}
