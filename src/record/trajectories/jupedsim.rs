//! JuPedSim's SQLite files. It writes version 2, and reads versions 1 to 3.

use super::samples::{Sample, Samples};
use super::{FRAME_RATES, Reading, Trajectories};
use crate::InputError;
use crate::sim::Snapshot;
use glam::DVec2;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use std::path::Path;

/// The file is whole or thrown away, so it needs no journal. The index comes first, which keeps memory flat.
const SCHEMA: &str = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
    CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL NOT NULL,
        pos_y REAL NOT NULL, ori_x REAL NOT NULL, ori_y REAL NOT NULL);
    CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);
    CREATE UNIQUE INDEX geometry_hash ON geometry (hash);
    CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);
    CREATE INDEX frame_id_idx ON trajectory_data (frame, id);";

/// The format needs a floor. With this key in its metadata, that is no real one.
const STAND_IN: &str = "throng_stand_in_floor";

pub(crate) struct SqliteWriter {
    database: Connection,
    /// The hash of each stage's floor.
    floors: Vec<i64>,
}

impl SqliteWriter {
    /// `floors` are those of the stages as WKT, and `corners` those of a box round all of them.
    pub fn new(
        path: &Path,
        frame_rate: f64,
        floors: &[String],
        [min, max]: [DVec2; 2],
        has_walls: bool,
    ) -> rusqlite::Result<Self> {
        let database = Connection::open(path)?;
        database.execute_batch(SCHEMA)?;
        let numbers = [("fps", frame_rate), ("xmin", min.x), ("xmax", max.x), ("ymin", min.y), ("ymax", max.y)];
        for (key, value) in
            [("version", "2".into())].into_iter().chain(numbers.map(|(key, it)| (key, format!("{it:?}"))))
        {
            database.execute("INSERT INTO metadata VALUES (?, ?)", params![key, value])?;
        }
        if !has_walls {
            database.execute("INSERT INTO metadata VALUES (?, 'true')", [STAND_IN])?;
        }
        let store = |wkt: &String| {
            let hash = twox_hash::XxHash3_128::oneshot(wkt.as_bytes()) as i64;
            database.execute("INSERT OR IGNORE INTO geometry VALUES (?, ?)", params![hash, wkt]).map(|_| hash)
        };
        Ok(Self { floors: floors.iter().map(store).collect::<Result<_, _>>()?, database })
    }

    pub fn add(&mut self, number: u64, frame: &Snapshot) -> rusqlite::Result<()> {
        let (number, rounded) = (number as i64, |it: DVec2| (it * 1e4).round() / 1e4);
        self.database.execute("INSERT INTO frame_data VALUES (?, ?)", [number, self.floors[frame.stage]])?;
        let mut insert = self.database.prepare_cached("INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?)")?;
        for ((id, position), facing) in frame.ids.iter().zip(&frame.positions).zip(&frame.facings) {
            let [at, facing] = [frame.origin + position.truncate().as_dvec2(), facing.as_dvec2()].map(rounded);
            insert.execute(params![number, id, at.x, at.y, facing.x, facing.y])?;
        }
        Ok(())
    }

    pub fn finish(self) -> rusqlite::Result<()> {
        self.database.execute_batch("COMMIT")?;
        self.database.close().map_err(|(_, error)| error)
    }
}

pub(super) fn read(path: &Path, reading: &Reading) -> Result<Trajectories, InputError> {
    let refuse = |cause: String| InputError::new(path.display(), cause);
    std::fs::File::open(path).map_err(|error| refuse(format!("cannot read it: {error}")))?;
    let (samples, frame_rate, walls) =
        query(path).map_err(|error| refuse(format!("it is no trajectory file of JuPedSim's: {error}")))?;
    let frame_rate = reading.frame_rate.or(frame_rate.filter(|rate| FRAME_RATES.contains(rate)));
    let frame_rate = frame_rate.ok_or_else(|| super::hints::ask(path, false, true, None))?;
    let mut notes = Vec::new();
    let place = |row| format!("{}, row {row}", path.display());
    let tracks = samples.into_tracks(path, reading.unit.unwrap_or(1.0), Some(frame_rate), &place, &mut notes)?;
    Ok(Trajectories { tracks, walls, notes })
}

fn query(path: &Path) -> rusqlite::Result<(Samples, Option<f64>, Option<String>)> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let (mut samples, mut select) =
        (Samples::default(), database.prepare("SELECT id, frame, pos_x, pos_y FROM trajectory_data")?);
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let (person, place) =
            (samples.person(itoa::Buffer::new().format(row.get::<_, i64>(0)?)), samples.all.len() + 1);
        samples.all.push(Sample { person, when: row.get(1)?, at: DVec2::new(row.get(2)?, row.get(3)?), place });
    }
    let rate = "SELECT CAST(value AS REAL) FROM metadata WHERE key = 'fps'";
    let rate = database.query_row(rate, [], |row| row.get(0)).optional()?;
    // If it changes as the run goes, all its forms together are the floor.
    let walls = "SELECT group_concat(wkt, ' ') FROM geometry WHERE ? NOT IN (SELECT key FROM metadata)";
    let walls = database.query_row(walls, [STAND_IN], |row| row.get(0))?;
    Ok((samples, rate, walls))
}
