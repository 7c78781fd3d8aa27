//! The `pathfinding` crate on a Moving AI map.

/// Whole costs, as the crate needs them ordered. Their ratio is the square root of two to nine figures.
pub const STRAIGHT: u32 = 13_860;
pub const DIAGONAL: u32 = 19_601;
const MOVES: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// The peer gets the same head start as Throng: numbered cells, and the moves from each worked out before.
pub struct Peer {
    pub width: i32,
    moves: Vec<u8>,
}

impl Peer {
    pub fn new(map: &str) -> Self {
        let rows = Vec::from_iter(map.lines().skip(4).map(str::as_bytes));
        let is_open = |x: i32, y: i32| {
            rows.get(y as usize).and_then(|row| row.get(x as usize)).is_some_and(|it| b".GS".contains(it))
        };
        let width = rows[0].len() as i32;
        let moves = (0..width * rows.len() as i32).map(|cell| {
            let (x, y) = (cell % width, cell / width);
            let allowed = MOVES.map(|[dx, dy]| is_open(x + dx, y + dy) && is_open(x + dx, y) && is_open(x, y + dy));
            allowed.into_iter().rev().fold(0, |bits, is_allowed| bits << 1 | u8::from(is_allowed))
        });
        Self { width, moves: moves.collect() }
    }

    pub fn successors(&self, cell: i32) -> impl Iterator<Item = (i32, u32)> {
        let allowed = (0..8).filter(move |way| self.moves[cell as usize] >> way & 1 == 1);
        allowed.map(move |way| {
            (cell + MOVES[way][0] + MOVES[way][1] * self.width, if way < 4 { STRAIGHT } else { DIAGONAL })
        })
    }
}
