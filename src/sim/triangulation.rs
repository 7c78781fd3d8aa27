//! Shapes cut into triangles.

use geo::{Area, LinesIter, MultiPolygon};
use glam::Vec2;
use spade::{AngleLimit, ConstrainedDelaunayTriangulation, Point2, RefinementParameters, Triangulation as _};

/// Below about 30 degrees refinement ends quickly; the higher, the more slowly triangles grow away from detail.
const SMALLEST_ANGLE_DEGREES: f64 = 27.0;
/// A mesh of up to so many vertices is as quick in any order.
const IN_THE_CACHE: usize = 50_000;

/// Counter-clockwise triangles that cover a shape exactly.
pub(crate) struct Triangulation {
    pub vertices: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

impl Triangulation {
    /// The fewest triangles.
    pub fn plain(shape: &MultiPolygon) -> Self {
        Self::new(shape, |_| RefinementParameters::new().with_max_additional_vertices(0))
    }

    /// Well-shaped triangles, small beside corners and narrow gaps, that grow to `largest_area` in the open. Thin ones
    /// under `smallest_area` are left alone, or every sharp wedge would be refined to its tip.
    pub fn graded(shape: &MultiPolygon, smallest_area: f64, largest_area: f64) -> Self {
        let in_the_open = (4.0 * shape.unsigned_area() / largest_area) as usize;
        let mesh = Self::new(shape, |outline_vertices| {
            RefinementParameters::new()
                .with_angle_limit(AngleLimit::from_deg(SMALLEST_ANGLE_DEGREES))
                .with_min_required_area(smallest_area)
                .with_max_allowed_area(largest_area)
                .with_max_additional_vertices(100_000 + 30 * outline_vertices + in_the_open)
        });
        if mesh.vertices.len() > IN_THE_CACHE { mesh.by_place() } else { mesh }
    }

    /// Refinement numbers them at random. Numbered along bands, those that lie together also do so in memory.
    fn by_place(self) -> Self {
        const BAND: f32 = 2.5; // m
        let mut order = Vec::from_iter((0..).zip(self.vertices).map(|(old, at)| ((at.y / BAND).floor(), at, old)));
        order.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.x.total_cmp(&b.1.x)));
        let mut numbers = vec![0; order.len()];
        (0..).zip(&order).for_each(|(new, &(.., old)): (u32, &(_, _, usize))| numbers[old] = new);
        let mut triangles = Vec::from_iter(self.triangles.into_iter().map(|it| it.map(|old| numbers[old as usize])));
        triangles.sort_unstable();
        Self { vertices: order.into_iter().map(|(_, at, _)| at).collect(), triangles }
    }

    fn new(shape: &MultiPolygon, refinement: impl FnOnce(usize) -> RefinementParameters<f64>) -> Self {
        let point = |coord: geo::Coord| spade::mitigate_underflow(Point2::new(coord.x, coord.y));
        let points: Vec<_> = shape.lines_iter().flat_map(|line| [point(line.start), point(line.end)]).collect();
        let edges: Vec<_> = (0..points.len() / 2).map(|edge| [2 * edge, 2 * edge + 1]).collect();
        let parameters = refinement(edges.len()).exclude_outer_faces(true);
        let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(points, edges, |_| ())
            .expect("shapes have finite coordinates");

        let outside = mesh.refine(parameters).excluded_faces;
        let mut is_outside = vec![false; mesh.num_all_faces()];
        outside.iter().for_each(|face| is_outside[face.index()] = true);
        let inside = mesh.inner_faces().filter(|face| !is_outside[face.index()]);
        Self {
            triangles: inside.map(|face| face.vertices().map(|vertex| vertex.index() as u32)).collect(),
            vertices: mesh.vertices().map(|at| Vec2::new(at.position().x as f32, at.position().y as f32)).collect(),
        }
    }

    pub fn corners(&self, triangle: usize) -> [Vec2; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = [Vec2; 3]> {
        (0..self.triangles.len()).map(|triangle| self.corners(triangle))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbering_by_place_keeps_every_triangle() {
        let mesh = Triangulation::graded(&geo::Rect::new((-9.0, -7.0), (9.0, 7.0)).to_polygon().into(), 0.002, 0.5);
        let sorted = |mesh: &Triangulation| {
            std::collections::BTreeSet::from_iter(mesh.iter().map(bytemuck::cast::<_, [u32; 6]>))
        };
        let before = sorted(&mesh);
        assert!(before.len() > 500 && before == sorted(&mesh.by_place()));
    }
}
