//! Outlines, handles and measures, drawn over the picture. Points are on the ground, in the scenario's coordinates.

use super::View;
use crate::editor::Geometry;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind};
use geo::{IsConvex, MultiPolygon};
use glam::DVec2;

/// From a place to the middle of a tag beside it, in points.
const CLEARANCE: egui::Vec2 = egui::vec2(0.0, 22.0);

pub(in crate::ui) struct Sketch {
    pub painter: Painter,
    pub view: View,
}

impl Sketch {
    pub fn new(painter: Painter, view: View) -> Self {
        Self { painter, view }
    }

    pub fn path(&self, points: impl IntoIterator<Item = DVec2>, stroke: Stroke) {
        let points = Vec::from_iter(points.into_iter().map(|point| self.view.on_screen(point)));
        for seen in points.split(Option::is_none) {
            self.painter.add(Shape::line(seen.iter().flatten().copied().collect(), stroke));
        }
    }

    /// It is tinted where that is simple.
    pub fn shape(&self, shape: &MultiPolygon, colour: Color32, width: f32) {
        for polygon in shape {
            let corners = polygon.exterior().coords().skip(1).map(|it| self.view.on_screen(DVec2::new(it.x, it.y)));
            if let Some(corners) = corners.collect::<Option<_>>().filter(|_| polygon.exterior().is_convex()) {
                self.painter.add(Shape::convex_polygon(corners, colour.gamma_multiply(0.05 * width), Stroke::NONE));
            }
            for ring in [polygon.exterior()].into_iter().chain(polygon.interiors()) {
                self.path(ring.coords().map(|it| DVec2::new(it.x, it.y)), Stroke::new(width, colour));
            }
        }
    }

    /// What is being drawn or moved, with the lengths of its sides.
    pub fn measured(&self, geometry: &Geometry, width: f64, colour: Color32) {
        self.shape(&geometry.shape(width), colour, 2.5);
        let sides = match geometry {
            &Geometry::Rectangle([a, b]) => vec![a, DVec2::new(b.x, a.y), b],
            Geometry::Line(points) => points.clone(),
            Geometry::Shape(_) | Geometry::Point(_) => Vec::new(),
        };
        for side in sides.windows(2).filter(|side| side[0] != side[1]) {
            self.label(
                side[0].midpoint(side[1]),
                &format!("{} m", (side[0].distance(side[1]) * 100.0).round() / 100.0),
            );
        }
    }

    pub fn handle(&self, point: DVec2, colour: Color32) {
        if let Some(centre) = self.view.on_screen(point) {
            let square = Rect::from_center_size(centre, egui::Vec2::splat(8.0));
            self.painter.rect(square, 1.0, Color32::WHITE, Stroke::new(1.5, colour), StrokeKind::Outside);
        }
    }

    fn label(&self, point: DVec2, text: &str) {
        self.view.on_screen(point).into_iter().for_each(|centre| self.tag(centre, text));
    }

    /// Clear of what is there, such as the pointer.
    pub fn tag_above(&self, place: Pos2, text: &str) {
        self.tag(place - CLEARANCE, text);
    }

    pub fn tag_below(&self, place: Pos2, text: &str) {
        self.tag(place + CLEARANCE, text);
    }

    pub fn tag(&self, centre: Pos2, text: &str) {
        let galley = self.painter.layout(
            text.into(),
            FontId::proportional(12.5),
            Color32::WHITE,
            0.8 * self.view.screen.width(),
        );
        let rect = Align2::CENTER_CENTER.anchor_size(centre, galley.size());
        self.painter.rect_filled(rect.expand2(egui::vec2(5.0, 2.0)), 4.0, Color32::from_black_alpha(170));
        self.painter.galley(rect.min, galley, Color32::WHITE);
    }
}
