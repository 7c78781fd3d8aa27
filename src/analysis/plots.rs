//! Figures as SVG.

use super::{Figure, HeatMap};
use crate::sim::partition::colour_of_region;
use crate::sim::world::World;
use geo::BooleanOps;
use plotters::coord::Shift;
use plotters::prelude::*;

pub(crate) const FONT: &str = "sans-serif";
/// In pixels.
const PANEL: (u32, u32) = (480, 360);
/// More could not be told apart.
const MOST_CURVES: usize = 12;
/// Fewer dots than this are drawn large.
const MANY_DOTS: usize = 20;

type Page<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub(crate) fn tick(value: &f64) -> String {
    ((value * 1e9).round() / 1e9 + 0.0).to_string()
}

/// XML has no way to write control characters.
pub(crate) fn legible(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// That of the curve with this number.
pub(crate) fn colour(number: usize) -> RGBColor {
    let [_, red, green, blue] = colour_of_region(number).to_be_bytes();
    RGBColor(red, green, blue)
}

pub(crate) fn page(size: (u32, u32), draw: impl FnOnce(&Page<'_>) -> anyhow::Result<()>) -> anyhow::Result<String> {
    let mut text = String::new();
    let page = SVGBackend::with_string(&mut text, size).into_drawing_area();
    page.fill(&WHITE)?;
    draw(&page)?;
    page.present()?;
    drop(page);
    Ok(text)
}

/// Two to a row.
pub(crate) fn svg(figures: &[Figure]) -> anyhow::Result<String> {
    let (rows, columns) = (figures.len().div_ceil(2), figures.len().min(2));
    page((PANEL.0 * columns as u32, PANEL.1 * rows as u32), |page| {
        page.split_evenly((rows, columns)).iter().zip(figures).try_for_each(|(area, figure)| draw(area, figure))
    })
}

fn draw(area: &Page<'_>, Figure { title, axes, curves }: &Figure) -> anyhow::Result<()> {
    let values = |axis: usize| curves.iter().flat_map(|curve| &curve.points).map(move |point| point[axis]);
    let start = values(0).reduce(f64::min).filter(|_| !curves[0].is_scattered).unwrap_or_default();
    // The legend needs room above the curves.
    let top = values(1).fold(1e-3, f64::max) * if curves.len() > 1 { 1.25 } else { 1.05 };
    let mut chart = ChartBuilder::on(area)
        .caption(legible(title), (FONT, 18))
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(60)
        .build_cartesian_2d(start..values(0).fold(start + 1e-3, f64::max), 0.0..top)?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).x_labels(7).y_labels(6).label_style((FONT, 14)).x_desc(axes[0]).y_desc(axes[1]);
    mesh.x_label_formatter(&tick).y_label_formatter(&tick).draw()?;
    for (number, curve) in curves.iter().take(MOST_CURVES).enumerate() {
        let (colour, points) = (colour(number), curve.points.iter().map(|&[x, y]| (x, y)));
        let series = match curve.is_scattered {
            true if curve.points.len() < MANY_DOTS => {
                chart.draw_series(points.map(|it| Circle::new(it, 5, colour.filled())))?
            }
            true => chart.draw_series(points.map(|point| Circle::new(point, 2, colour.mix(0.4).filled())))?,
            false => chart.draw_series([PathElement::new(Vec::from_iter(points), colour.stroke_width(2))])?,
        };
        series
            .label(legible(&curve.name))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2)));
    }
    if curves.len() > 1 {
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperRight)
            .label_font((FONT, 14))
            .background_style(WHITE.mix(0.8))
            .draw()?;
    }
    Ok(())
}

/// To scale, with the walls and a key.
pub(super) fn heat_map(heat: &HeatMap, world: &World) -> anyhow::Result<String> {
    /// In pixels: the longer side of the map, what its axes take, and the room for the key.
    const SIDE: f64 = 720.0;
    const AXES: (u32, u32) = (90, 50);
    const KEY: (u32, u32) = (120, 260);
    let in_full = |point: glam::Vec2| (world.origin + point.as_dvec2()).into();
    let (bounds, top) = (world.bounds.grown(heat.side), heat.top());
    let size = (bounds.size().as_dvec2() * SIDE / f64::from(bounds.size().max_element()))
        .round()
        .as_uvec2()
        .max(glam::UVec2::ONE);
    let ((west, south), (east, north)): ((f64, f64), (f64, f64)) = (in_full(bounds.min), in_full(bounds.max));
    page((size.x + AXES.0 + KEY.0 + 20, (size.y + AXES.1 + 20).max(KEY.1)), |page| {
        let (map, key) = page.split_horizontally(size.x + AXES.0 + 20);
        let (map, _) = map.split_vertically(size.y + AXES.1 + 20);
        let mut chart = ChartBuilder::on(&map);
        let chart = chart.margin(10).x_label_area_size(AXES.1).y_label_area_size(AXES.0);
        let mut chart = chart.build_cartesian_2d(west..east, south..north)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh()
            .label_style((FONT, 14))
            .x_labels(2 + size.x as usize / 120)
            .y_labels(2 + size.y as usize / 80);
        mesh.x_desc("x in m").y_desc("y in m").x_label_formatter(&tick).y_label_formatter(&tick).draw()?;
        let visited = heat.squares().filter(|&(_, density)| density > 0.0);
        chart.draw_series(
            visited.map(|(it, density)| Rectangle::new([in_full(it.min), in_full(it.max)], heat_fill(density / top))),
        )?;
        let corners = |ring: &geo::LineString| {
            Vec::from_iter(ring.coords().map(|it| (world.origin.x + it.x, world.origin.y + it.y)))
        };
        chart.draw_series(world.floor.rings().map(|ring| PathElement::new(corners(ring), BLACK.stroke_width(2))))?;
        heat_key(&key.split_vertically(KEY.1).0, top)
    })
}

/// The colours of the densities up to the `top`.
fn heat_key(area: &Page<'_>, top: f64) -> anyhow::Result<()> {
    const BANDS: u32 = 50;
    let mut chart = ChartBuilder::on(area).margin(14).y_label_area_size(66).build_cartesian_2d(0.0..1.0, 0.0..top)?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_mesh()
        .y_labels(6)
        .label_style((FONT, 14))
        .y_desc("mean people / m²")
        .y_label_formatter(&tick)
        .draw()?;
    let bands = (0..BANDS).map(|band| [band, band + 1].map(|it| top * f64::from(it) / f64::from(BANDS)));
    chart.draw_series(bands.map(|[low, high]| Rectangle::new([(0.0, low), (1.0, high)], heat_fill(low / top))))?;
    Ok(())
}

fn heat_fill(share: f64) -> ShapeStyle {
    let [red, green, blue] = HeatMap::colour(share);
    RGBColor(red, green, blue).filled()
}
