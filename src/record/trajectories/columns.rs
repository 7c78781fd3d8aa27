//! Which column of a table is which.

use glam::DVec2;
use std::collections::HashMap;

/// The names that each kind of column goes by, less their units and all but their letters.
const NAMES: [&[&str]; 5] = [
    &[
        "id",
        "persid",
        "personid",
        "person",
        "pedestrianid",
        "pedestrian",
        "pedid",
        "ped",
        "agentid",
        "agent",
        "trackid",
        "track",
    ],
    &["frame", "fr", "frameid", "framenumber", "frameno"],
    &["time", "t", "times", "ts", "seconds", "timestamp"],
    &["x", "posx", "xpos", "positionx", "xposition"],
    &["y", "posy", "ypos", "positiony", "yposition"],
];

/// Places in a row. There is a frame or a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Columns {
    pub(super) id: usize,
    pub(super) frame: Option<usize>,
    pub(super) time: Option<usize>,
    /// How far the time rises in a second.
    pub(super) ticks: f64,
    pub(super) x: usize,
    pub(super) y: usize,
}

/// Each with how many of it make a second.
const TIME_UNITS: [(&str, f64); 4] = [("s", 1.0), ("sec", 1.0), ("ms", 1e3), ("msec", 1e3)];

/// Its place among the [`NAMES`], and how far it rises in a second if it is a time.
fn kind_of(name: &str) -> Option<(usize, f64)> {
    let name = name.to_lowercase();
    let mut words =
        Vec::from_iter(name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()));
    let ticks_of = |word: &str| TIME_UNITS.iter().find(|(unit, _)| *unit == word).map(|&(_, ticks)| ticks);
    let has_several = words.len() > 1;
    let unit =
        words.pop_if(|word| has_several && (super::hints::unit_named(word).is_some() || ticks_of(word).is_some()));
    Some((NAMES.iter().position(|names| names.contains(&&*words.concat()))?, unit.and_then(ticks_of).unwrap_or(1.0)))
}

impl Columns {
    /// From a header, or from what the user gives. Names that it does not know are those of columns to pass over.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let kinds = Vec::from_iter(names.into_iter().map(kind_of));
        let place = |wanted| kinds.iter().position(|it| it.is_some_and(|(kind, _)| kind == wanted));
        let [id, frame, time, x, y] = [0, 1, 2, 3, 4].map(place);
        frame.or(time)?;
        let ticks = time.and_then(|time| kinds[time]).map_or(1.0, |(_, ticks)| ticks);
        Some(Self { id: id?, frame, time, ticks, x: x?, y: y? })
    }

    /// For a table with no header, from some of its rows; with their names, or else why they cannot be told.
    ///
    /// Jülich's files have id, frame, x, y and z. ETH's and UCY's have the frame first, and ETH's own have the height
    /// before y. Under the right reading, each person moves by small steps.
    pub(super) fn inferred(rows: &[Vec<f64>]) -> Result<(Self, String), String> {
        const CLEARLY: f64 = 3.0;
        let width = rows.iter().map(Vec::len).min().unwrap_or_default();
        let spread = |column: usize| {
            let values = || rows.iter().map(|row| row[column]);
            values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
        };
        let rest = match width {
            4 => "x,y",
            5 if spread(4) <= spread(3) => "x,y,z",
            8 if spread(3) == 0.0 => "x,z,y,vx,vz,vy",
            _ => return Err(format!("there are {width}, and they are in no form that it knows")),
        };
        let (x, y) = (2, if width == 8 { 4 } else { 3 });
        let [id_first, frame_first] = [(0, 1), (1, 0)].map(|(id, frame)| usual_step(rows, [id, frame, x, y]));
        let start = match () {
            () if CLEARLY * id_first < frame_first => "id,frame",
            () if CLEARLY * frame_first < id_first => "frame,id",
            () => return Err("either of the first two could be the id".into()),
        };
        let names = format!("{start},{rest}");
        Self::named(names.split(',')).map(|columns| (columns, names)).ok_or_else(String::new)
    }
}

/// The median distance from a person's row to their next, which is infinite if few have a next.
fn usual_step(rows: &[Vec<f64>], [id, frame, x, y]: [usize; 4]) -> f64 {
    let mut people = HashMap::<u64, Vec<&Vec<f64>>>::new();
    rows.iter().for_each(|row| people.entry(row[id].to_bits()).or_default().push(row));
    let mut steps = Vec::new();
    for track in people.values_mut() {
        track.sort_by(|a, b| a[frame].total_cmp(&b[frame]));
        steps.extend(track.array_windows().map(|[a, b]| DVec2::new(a[x] - b[x], a[y] - b[y]).length()));
    }
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied().filter(|_| 4 * steps.len() >= rows.len()).unwrap_or(f64::INFINITY)
}
