//! Density and speed in an area: by those who stand in it, and by the shares of their Voronoi cells.

use super::Reading;
use super::voronoi::Diagram;
use crate::sim::geometry::Area;
use crate::sim::world::World;
use geo::{Area as _, BooleanOps, MultiPolygon};
use glam::Vec2;

/// Their names in results. A speed is missing while nobody is there.
pub(super) const FIGURES: [&str; 4] = ["density", "speed", "voronoi_density", "voronoi_speed"];
pub(super) type Figures = [Option<f64>; 4];

/// A mean in the making.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    pub fn of(values: impl Iterator<Item = f64>) -> Option<f64> {
        let mut mean = Self::default();
        values.for_each(|value| mean.add(Some(value), 1.0));
        mean.get()
    }

    pub fn add(&mut self, value: Option<f64>, weight: f64) {
        value.inspect(|value| (self.sum, self.weight) = (self.sum + value * weight, self.weight + weight));
    }

    pub fn get(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

pub(super) struct AreaGauge {
    area: Area,
    shape: MultiPolygon,
    /// In m².
    size: f64,
    means: [Mean; 4],
    most_density: f64,
}

/// One frame in each area. `speed` is that of the person with an index, if it is known.
pub(super) fn measure(
    gauges: &mut [AreaGauge],
    positions: &[Vec2],
    speed: &dyn Fn(usize) -> Option<f64>,
    world: Option<&World>,
) -> Vec<Figures> {
    let diagram = world.filter(|_| !gauges.is_empty()).map(|world| Diagram::new(positions, world));
    gauges.iter_mut().map(|gauge| gauge.measure(positions, speed, diagram.as_ref())).collect()
}

impl AreaGauge {
    pub fn new(shape: MultiPolygon) -> Self {
        Self {
            area: Area::new(&shape),
            size: shape.unsigned_area(),
            shape,
            means: Default::default(),
            most_density: 0.0,
        }
    }

    fn measure(
        &mut self,
        positions: &[Vec2],
        speed: &dyn Fn(usize) -> Option<f64>,
        diagram: Option<&Diagram<'_>>,
    ) -> Figures {
        let (mut people, mut shares, [mut speeds, mut weighted]) = (0.0, 0.0, [Mean::default(); 2]);
        for index in (0..positions.len())
            .filter(|&it| self.area.bounds.contains(positions[it]) && self.area.contains(positions[it]))
        {
            people += 1.0;
            speeds.add(speed(index), 1.0);
        }
        for (index, cell) in diagram.into_iter().flat_map(|it| it.cells_touching(self.area.bounds)) {
            let inside = match cell.is_within(&self.area) {
                true => cell.size,
                false => cell.shape.intersection(&self.shape).unsigned_area(),
            };
            shares += inside / cell.size;
            weighted.add(speed(index), inside);
        }
        let figures = [Some(people / self.size), speeds.get(), diagram.map(|_| shares / self.size), weighted.get()];
        self.means.iter_mut().zip(figures).for_each(|(mean, figure)| mean.add(figure, 1.0));
        self.most_density = self.most_density.max(people / self.size);
        figures
    }

    pub fn reading(&self) -> Reading {
        let [density, speed, voronoi_density, voronoi_speed] = self.means.map(Mean::get);
        Reading::Area {
            size: self.size,
            density,
            speed,
            voronoi_density,
            voronoi_speed,
            most_density: self.most_density,
        }
    }
}
