//! Square cells over the floor, each with its moves to eight neighbours. None goes through a wall or cuts a corner.

use super::graph::{Ground, Node};
use crate::sim::geometry::Bounds;
use glam::{IVec2, Vec2};

/// A world that would have more gets larger cells.
const MOST_CELLS: f64 = 4_200_000.0;
/// The unit of a seat's shift, in cells.
pub(super) const SHIFT: f32 = 1.0 / 250.0;
/// The straight moves, and then the diagonal after each of them. The way back from `way` is `way ^ 2`.
pub(crate) const MOVES: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

pub(crate) struct Lattice {
    /// The centre of the first cell. There is a border of cells off the floor, so no move leaves the lattice.
    first: Vec2,
    /// The side of a cell, in metres.
    pub cell: f64,
    pub size: IVec2,
    pub has_room: Vec<bool>,
    /// How far each cell's seat is from its centre, in 250ths of its side. It is empty if none is.
    pub(super) shifts: Vec<[i8; 2]>,
    /// For each cell, a bit for each of the moves that it allows.
    moves: Vec<u8>,
    /// For each move, the change of node.
    strides: [i32; 8],
}

impl Lattice {
    pub fn new(ground: &Ground, cell: f64) -> Self {
        let mut lattice = Self::unconnected(ground, cell, MOST_CELLS);
        lattice.connect(|from, to, ways_round| ways_round.is_none_or(|it| it == 2) && ground.is_clear(from, to));
        lattice
    }

    pub(super) fn unconnected(ground: &Ground, cell: f64, most_cells: f64) -> Self {
        let [low, high] = ground.bounds().map(|corner| ground.origin() + corner.as_dvec2());
        let cell = cell * ((high - low + 2.0 * cell).element_product() / most_cells / (cell * cell)).sqrt().ceil();
        let (low, high) = ((low / cell).floor() - 1.0, (high / cell).ceil() + 1.0);
        let size = (high - low).as_ivec2();
        let mut lattice = Self {
            first: ((low + 0.5) * cell - ground.origin()).as_vec2(),
            cell,
            size,
            has_room: Vec::new(),
            shifts: Vec::new(),
            moves: vec![0; size.element_product() as usize],
            strides: MOVES.map(|[x, y]| x + y * size.x),
        };
        // Far from walls, a cell is like the one before it.
        let (mut had_room, reach) = (false, cell as f32 + ground.radius());
        let has_room = lattice.nodes().map(|node| {
            let centre = lattice.position(node);
            let is_inner = (1..size.x - 1).contains(&(node as i32 % size.x));
            if !is_inner || ground.world().walls.open_radius(centre) <= reach {
                had_room = ground.has_room(centre);
            }
            had_room
        });
        lattice.has_room = has_room.collect();
        lattice
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.moves.len() as Node
    }

    #[inline]
    pub fn allowed(&self, node: Node) -> u32 {
        self.moves[node as usize].into()
    }

    #[inline]
    pub fn next(&self, node: Node, way: usize) -> Node {
        node.wrapping_add_signed(self.strides[way])
    }

    /// The moves from a cell with room that lead to a cell whose value passes a test, as bits. It has no branches.
    #[inline]
    pub fn moves_to<T>(&self, node: Node, values: &[T], passes: impl Fn(&T) -> bool) -> u32 {
        let [south, own, north] =
            [-1, 0, 1].map(|y| &values[node.wrapping_add_signed(y * self.size.x - 1) as usize..][..3]);
        let around = [&own[2], &north[1], &own[0], &south[1], &north[2], &north[0], &south[0], &south[2]];
        (0..8).map(|way| u32::from(passes(around[way])) << way).sum()
    }

    #[inline]
    pub fn is_shifted(&self, node: Node) -> bool {
        self.shifts.get(node as usize).is_some_and(|&shift| shift != [0; 2])
    }

    /// Where one stands in a cell.
    #[inline]
    pub fn position(&self, node: Node) -> Vec2 {
        let width = self.size.x as u32;
        let mut place = Vec2::new((node % width) as f32, (node / width) as f32);
        if let Some(&[x, y]) = self.shifts.get(node as usize) {
            place += Vec2::new(x.into(), y.into()) * SHIFT;
        }
        self.first + place * self.cell as f32
    }

    /// The cell that holds a point, or the nearest.
    pub fn cell_at(&self, point: Vec2) -> Node {
        let own = self.place_of(point).clamp(IVec2::ZERO, self.size - 1);
        (own.x + own.y * self.size.x) as Node
    }

    /// The cells with room in the square that reaches so many `rings` beyond the cell of `point`.
    pub fn around(&self, point: Vec2, rings: i32) -> impl Iterator<Item = Node> {
        let own = self.place_of(point);
        self.between(own.saturating_sub(IVec2::splat(rings)), own.saturating_add(IVec2::splat(rings)))
    }

    /// The cells with room that touch `bounds`.
    pub fn among(&self, bounds: Bounds) -> impl Iterator<Item = Node> + use<'_> {
        self.between(self.place_of(bounds.min), self.place_of(bounds.max))
    }

    fn place_of(&self, point: Vec2) -> IVec2 {
        ((point - self.first) / self.cell as f32).round().as_ivec2()
    }

    fn between(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = Node> + use<'_> {
        let (low, high, width) = (low.max(IVec2::ZERO), high.min(self.size - 1), self.size.x);
        let nodes = (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (x + y * width) as Node));
        nodes.filter(|&node| self.has_room[node as usize])
    }

    /// The cells with room whose centres are within `radius` of `point`.
    pub fn within(&self, point: Vec2, radius: f32) -> impl Iterator<Item = Node> {
        let near = self.around(point, (radius / self.cell as f32).ceil() as i32);
        near.filter(move |&node| self.position(node).distance(point) <= radius)
    }

    /// `is_open` is told the ends of a move, and for a diagonal how many of the two ways round it are open.
    pub(super) fn connect(&mut self, is_open: impl Fn(Vec2, Vec2, Option<u8>) -> bool) {
        let goes = |lattice: &Self, node: Node, way: usize| lattice.allowed(node) >> way & 1 == 1;
        let rooms = Vec::from_iter(self.nodes().filter(|&node| self.has_room[node as usize]));
        for way in [0, 1, 4, 5] {
            let (back, [left, right]) = (way ^ 2, [way % 4, (way + 1) % 4]);
            for &node in &rooms {
                let next = self.next(node, way);
                let goes_by = |first, then| goes(self, node, first) && goes(self, self.next(node, first), then);
                let ways_round = (way >= 4).then(|| u8::from(goes_by(left, right)) + u8::from(goes_by(right, left)));
                if self.has_room[next as usize] && is_open(self.position(node), self.position(next), ways_round) {
                    self.moves[node as usize] |= 1 << way;
                    self.moves[next as usize] |= 1 << back;
                }
            }
        }
    }
}
