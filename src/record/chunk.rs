//! Some frames of a recording, packed so that they need no others.
//!
//! Each agent in each frame is a row of whole numbers. Only its difference from what the frame before predicts is kept,
//! column by column, which is mostly nothing or a few millimetres.

use super::Mark;
use crate::sim::packed::Facts;
use crate::sim::{Snapshot, Status};
use glam::{IVec3, Vec2};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::Arc;

const COLUMNS: [&str; 12] =
    ["id", "dx", "dy", "x", "y", "z", "facing", "status", "radius", "crowd", "controller", "region"];
const ID: usize = 0;
/// The last move, and the position that it led to.
const DX: usize = 1;
const DY: usize = 2;
const X: usize = 3;
const Y: usize = 4;
type Row = [i32; COLUMNS.len()];

const MILLIMETRES: f32 = 1000.0;
/// A facing is one of so many directions, which count from 1; 0 is none.
const DIRECTIONS: f32 = 128.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Chunk {
    /// How far the run had come when it was written.
    pub mark: Mark,
    frames: Vec<Facts>,
    /// Zigzag varints. One that is missing is all zeros.
    columns: BTreeMap<String, ByteBuf>,
}

/// Finds each id of a frame among the rows of the one before.
struct Follower<'a>(&'a [Row]);

impl Follower<'_> {
    #[inline]
    fn row_of(&mut self, id: i32) -> Option<Row> {
        while let [first, rest @ ..] = self.0
            && (first[ID] as u32) < id as u32
        {
            self.0 = rest;
        }
        self.0.first().copied().filter(|row| row[ID] == id)
    }
}

#[derive(Default)]
pub(super) struct Packer {
    frames: Vec<Facts>,
    columns: [Vec<i32>; COLUMNS.len()],
    /// Of the last frame, which may be of the chunk before.
    rows: Vec<Row>,
    last: Snapshot,
}

impl Packer {
    /// Of frames, and of rows.
    pub fn counts(&self) -> (usize, usize) {
        (self.frames.len(), self.columns[ID].len())
    }

    pub fn add(&mut self, frame: &Snapshot) {
        let (before, is_first) = (std::mem::take(&mut self.rows), self.frames.is_empty());
        let (mut follower, mut last_id) = (Follower(if frame.origin == self.last.origin { &before } else { &[] }), 0);
        self.rows.reserve(frame.ids.len());
        for index in 0..frame.ids.len() {
            let mut row = row_of(frame, index);
            let was = follower.row_of(row[ID]);
            if let Some(was) = was {
                (row[DX], row[DY]) = (row[X] - was[X], row[Y] - was[Y]);
            }
            let mut guess = was.filter(|_| !is_first).unwrap_or_default();
            (guess[X], guess[Y]) = (guess[X] + row[DX], guess[Y] + row[DY]);
            guess[ID] = std::mem::replace(&mut last_id, row[ID]).wrapping_add(1);
            (0..COLUMNS.len()).for_each(|it| self.columns[it].push(row[it].wrapping_sub(guess[it])));
            self.rows.push(row);
        }
        let is_restarted = is_first || frame.origin != self.last.origin;
        let last = std::mem::replace(&mut self.last, frame.deserted());
        let is_divided_anew = |it: &Arc<_>| is_restarted || last.territories.iter().all(|last| !Arc::ptr_eq(it, last));
        let mut facts = Facts::of(frame);
        facts.objects.take_if(|_| !is_restarted && frame.objects == last.objects);
        facts.territories.take_if(|it| !is_divided_anew(it));
        self.frames.push(facts);
    }

    /// The next frame begins another chunk.
    pub fn pack(&mut self, mark: Mark) -> postcard::Result<Chunk> {
        let used = COLUMNS.iter().zip(&self.columns).filter(|(_, column)| column.iter().any(|&it| it != 0));
        let columns = used.map(|(&name, column)| Ok((name.into(), postcard::to_stdvec(column)?.into())));
        let columns = columns.collect::<postcard::Result<_>>()?;
        self.columns.iter_mut().for_each(Vec::clear);
        Ok(Chunk { mark, frames: std::mem::take(&mut self.frames), columns })
    }
}

#[inline]
fn row_of(frame: &Snapshot, index: usize) -> Row {
    let (IVec3 { x, y, z }, facing) = ((frame.positions[index] * MILLIMETRES).round().as_ivec3(), frame.facings[index]);
    let direction = (facing.to_angle() / TAU * DIRECTIONS).round().rem_euclid(DIRECTIONS) as i32;
    [
        frame.ids[index] as i32,
        0,
        0,
        x,
        y,
        z,
        if facing == Vec2::ZERO { 0 } else { 1 + direction },
        frame.statuses[index].code().into(),
        (frame.radii[index] * MILLIMETRES).round() as i32,
        frame.crowds[index].into(),
        frame.controllers[index].into(),
        frame.regions.get(index).map_or(0, |&region| region.into()),
    ]
}

/// A chunk, ready to give any of its frames.
pub(super) struct Unpacked(Vec<(Facts, Vec<Row>)>);

impl Chunk {
    pub fn unpack(self) -> Result<Unpacked, &'static str> {
        const MOST_ROWS: usize = 1 << 28;
        let total = self.frames.iter().fold(0_usize, |sum, facts| sum.saturating_add(facts.rows));
        let mut columns = Vec::new();
        for (place, bytes) in COLUMNS.iter().enumerate().filter_map(|(it, &name)| Some((it, self.columns.get(name)?))) {
            let column = postcard::from_bytes::<Vec<i32>>(bytes).ok().filter(|column| column.len() == total);
            columns.push((place, column.ok_or("a column has the wrong length")?));
        }
        if total > MOST_ROWS {
            return Err("it has too many rows");
        }
        let (mut frames, mut start) = (Vec::<(Facts, Vec<Row>)>::new(), 0);
        for mut facts in self.frames {
            let mut rows = vec![Row::default(); facts.rows];
            for (place, column) in &columns {
                rows.iter_mut().zip(&column[start..]).for_each(|(row, &difference)| row[*place] = difference);
            }
            let before = frames.last().filter(|(last, _)| last.origin == facts.origin);
            predict(&mut rows, before.map_or(&[], |(_, rows)| rows));
            if let Some((last, _)) = before {
                facts.objects = facts.objects.or(last.objects.clone());
                facts.territories = facts.territories.or(last.territories.clone()).filter(|_| facts.has_regions);
            }
            start += facts.rows;
            frames.push((facts, rows));
        }
        Ok(Unpacked(frames))
    }
}

/// Turns differences into values.
fn predict(rows: &mut [Row], before: &[Row]) {
    let (mut follower, mut id) = (Follower(before), 0_i32);
    for row in rows {
        id = id.wrapping_add(1).wrapping_add(row[ID]);
        let was = follower.row_of(id).unwrap_or_default();
        *row = std::array::from_fn(|column| row[column].wrapping_add(was[column]));
        (row[ID], row[X], row[Y]) = (id, row[X].wrapping_add(row[DX]), row[Y].wrapping_add(row[DY]));
    }
}

impl Unpacked {
    pub fn frames(&self) -> usize {
        self.0.len()
    }

    pub fn snapshot(&self, frame: usize, time: f64, dt: f64) -> Snapshot {
        fn column<T>(rows: &[Row], name: &str, value: impl Fn(i32) -> T) -> Vec<T> {
            let place = COLUMNS.iter().position(|&other| other == name).unwrap_or_default();
            rows.iter().map(|row| value(row[place])).collect()
        }
        let (facts, rows) = (self.0[frame].0.clone(), &self.0[frame].1);
        let direction =
            |it: i32| if it == 0 { Vec2::ZERO } else { Vec2::from_angle((it - 1) as f32 / DIRECTIONS * TAU) };
        let directions = Vec::from_iter((0..=DIRECTIONS as i32).map(direction));
        let speed = (MILLIMETRES * dt as f32).recip();
        Snapshot {
            ids: column(rows, "id", |it| it as u32),
            positions: rows.iter().map(|row| IVec3::from_slice(&row[X..]).as_vec3() / MILLIMETRES).collect(),
            velocities: rows.iter().map(|row| Vec2::new(row[DX] as f32, row[DY] as f32) * speed).collect(),
            facings: column(rows, "facing", |it| directions.get(it as usize).copied().unwrap_or_default()),
            statuses: column(rows, "status", |it| Status::of_code(it as usize)),
            radii: column(rows, "radius", |it| it as f32 / MILLIMETRES),
            crowds: column(rows, "crowd", |it| it as u16),
            controllers: column(rows, "controller", |it| it as u16),
            regions: column(if facts.has_regions { rows } else { &[] }, "region", |it| it as u8),
            ..facts.at(time, dt)
        }
    }
}
