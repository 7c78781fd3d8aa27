//! A bar of levels from near to far, whose thresholds can be dragged.

use crate::ui::form::{count, held, tidy};
use egui::{
    Align2, Color32, CursorIcon, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

/// In points.
const HEIGHT: f32 = 24.0;
const SCALE_HEIGHT: f32 = 15.0;
const HANDLE_WIDTH: f32 = 7.0;
/// Thresholds stay this share of the bar apart.
const GAP: f32 = 0.025;

#[derive(Clone, Copy)]
pub(super) enum Axis {
    /// The height on screen.
    Pixels,
    Metres,
}

pub(super) struct Band {
    pub colour: [u8; 3],
    pub people: u64,
}

impl Axis {
    /// Its near end, its far end, and its unit. It is logarithmic.
    fn ends(self) -> (f32, f32, &'static str) {
        match self {
            Self::Pixels => (1000.0, 1.0, "px"),
            Self::Metres => (1.0, 1000.0, "m"),
        }
    }

    fn share(self, value: f32) -> f32 {
        let (near, far, _) = self.ends();
        (value / near).log(far / near).clamp(0.0, 1.0)
    }

    /// To two figures, or three from 100 on.
    fn value(self, share: f32) -> f64 {
        let (near, far, _) = self.ends();
        let value = f64::from(near * (far / near).powf(share));
        if value < 10.0 { (value * 10.0).round() / 10.0 } else { value.round() }
    }
}

/// Returns the number of a threshold that has been moved, and its new value.
pub(super) fn level_bar(
    ui: &mut Ui,
    name: &str,
    axis: Axis,
    bands: &[Band],
    thresholds: Vec<f32>,
    is_busy: bool,
) -> Option<(usize, f64)> {
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT + SCALE_HEIGHT), Sense::hover());
    let (bar, mut moved) = (whole.with_max_y(whole.top() + HEIGHT).shrink2(vec2(0.5 * HANDLE_WIDTH, 2.0)), None);
    let handle_at =
        |value: f32| Rect::from_center_size(bar.lerp_inside(vec2(axis.share(value), 0.5)), vec2(HANDLE_WIDTH, HEIGHT));
    let drag = |ui: &mut Ui, values: &mut Vec<f32>| {
        let handle = |number: usize| {
            let label = format!("{name} threshold {}", number + 1);
            let mut handle =
                ui.interact(handle_at(values[number]).expand2(vec2(3.0, 0.0)), ui.scope_id().with(&label), Sense::DRAG);
            handle.widget_info(|| WidgetInfo::slider(true, values[number].into(), &label));
            let low = number.checked_sub(1).map_or(0.0, |before| axis.share(values[before]) + GAP);
            let high = values.get(number + 1).map_or(1.0, |&after| axis.share(after) - GAP);
            if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.drag_delta().x != 0.0 && low < high)
            {
                let value = axis.value(((pointer.x - bar.left()) / bar.width()).clamp(low, high));
                (values[number], moved) = (value as f32, Some((number, value)));
                handle.mark_changed();
            }
            handle.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(match axis {
                Axis::Pixels => "The least height on screen, in pixels, of the level to its left",
                Axis::Metres => "The reach, in metres, of the level to its left",
            })
        };
        Vec::from_iter((0..bands.len() - 1).map(handle))
            .into_iter()
            .fold(response.clone(), |all: Response, one| all | one)
    };
    let (_, thresholds) = held(ui, ui.scope_id().with((name, bands.len())), is_busy, thresholds, drag);
    paint(ui, bar, axis, bands, &Vec::from_iter(thresholds.into_iter().map(|value| (value, handle_at(value)))));
    moved
}

fn paint(ui: &Ui, bar: Rect, axis: Axis, bands: &[Band], handles: &[(f32, Rect)]) {
    let (painter, font) = (ui.painter(), FontId::proportional(11.5));
    let edges = Vec::from_iter(
        [bar.left()].into_iter().chain(handles.iter().map(|(_, it)| it.center().x)).chain([bar.right()]),
    );
    for (&Band { colour: [red, green, blue], people }, edges) in bands.iter().zip(edges.windows(2)) {
        let (band, colour) =
            (Rect::from_x_y_ranges(edges[0]..=edges[1], bar.y_range()), Color32::from_rgb(red, green, blue));
        painter.rect_filled(band, 2.0, colour);
        let ink = if colour.intensity() > 0.6 { Color32::BLACK } else { Color32::WHITE };
        let text = painter.layout_no_wrap(count(people), font.clone(), ink);
        if text.size().x + HANDLE_WIDTH < band.width() {
            painter.galley(band.center() - 0.5 * text.size(), text, ink);
        }
    }
    let mut free_from = f32::MIN;
    for &(value, handle) in handles {
        painter.rect(handle, 2.0, Color32::WHITE, Stroke::new(1.0, Color32::from_gray(60)), StrokeKind::Inside);
        let text = painter.layout_no_wrap(
            format!("{} {}", tidy(value.into()), axis.ends().2),
            font.clone(),
            ui.visuals().weak_text_color(),
        );
        let x = handle.center().x.min(bar.right() - 0.5 * text.size().x).max(bar.left() + 0.5 * text.size().x);
        let place = Align2::CENTER_TOP.anchor_size(pos2(x, handle.bottom() + 1.0), text.size());
        if place.left() > free_from {
            free_from = place.right() + 8.0;
            painter.galley(place.min, text, Color32::PLACEHOLDER);
        }
    }
}
