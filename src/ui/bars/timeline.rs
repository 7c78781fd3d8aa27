//! The timeline: going back and forth, the camera's keyframes, and the record button.

use super::button;
use crate::editor::{self, Edit};
use crate::ui::desk::{Desk, Mode};
use crate::ui::dialogs::Dialog;
use crate::ui::files::Files;
use crate::ui::form::tidy;
use crate::ui::theme::{ACCENT, SELECTED};
use egui::{Align, Button, Color32, Key, Layout, Rect, RichText, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

/// A live run's track reaches at least this far, in seconds, so that its start does not race.
const SHORTEST: f64 = 30.0;
/// Half the width of a keyframe's mark, in points.
const MARK: f32 = 6.0;

pub(in crate::ui) fn timeline(ui: &mut Ui, desk: &mut Desk, files: &mut Files) {
    if button(ui, Button::new("Back"), Key::Comma, "Pause, and go one step back") {
        desk.step_back();
    }
    if desk.is_replay() {
        let winding = &mut desk.playback.winding;
        let reverse = ui.toggle_value(&mut winding.is_reversed, "Reverse").on_hover_text("Play backwards");
        if (reverse | ui.toggle_value(&mut winding.loops, "Loop").on_hover_text("Start again at the end")).changed() {
            desk.simulation.set_winding(*winding);
        }
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let record = Button::new("⏺ Record");
        if ui
            .add_enabled(desk.errand.is_none() && desk.latest.has_floor(), record)
            .on_hover_text("Make a film")
            .clicked()
        {
            desk.prepare_shoot();
            files.dialog = Some(Dialog::Record);
        }
        preview(ui, desk);
        if button(ui, Button::new("Keyframe"), Key::K, "Keep this view for this time, for the film") {
            desk.set_key();
        }
        ui.monospace(format!("{:>6.1} s", desk.moment.insight.span[1]));
        track(ui, desk);
    });
}

fn preview(ui: &mut Ui, desk: &mut Desk) {
    let has_keys = !desk.latest.scenario.direction.keys.is_empty();
    let button = ui
        .add_enabled(has_keys, Button::new("Preview").selected(desk.is_previewing()))
        .on_hover_text("Play the camera's move. It then keeps to the keyframes, until you move it")
        .on_disabled_hover_text("Set a keyframe first");
    if button.clicked() {
        if desk.is_previewing() { desk.pause() } else { desk.preview() }
    }
}

fn track(ui: &mut Ui, desk: &mut Desk) {
    let ([start, reached], keys) = (desk.moment.insight.span, desk.latest.scenario.direction.keys.clone());
    let least = if desk.is_replay() { reached } else { (reached / SHORTEST).max(1.0).log2().ceil().exp2() * SHORTEST };
    let end = keys.iter().map(|key| key.0).fold(least, f64::max).max(start + 1e-3);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, desk.moment.time, "Timeline"));
    let rail = Rect::from_center_size(rect.center(), vec2(rect.width() - 4.0 * MARK, 6.0));
    let x_of = |time: f64| rail.left() + rail.width() * ((time - start) / (end - start)) as f32;
    let time_at = |x: f32| (start + f64::from((x - rail.left()) / rail.width()) * (end - start)).clamp(start, reached);
    let (painter, visuals, now) =
        (ui.painter().clone(), ui.visuals().clone(), x_of(desk.moment.time.min(desk.moment.snapshot.time)));
    painter.rect_filled(rail, 3.0, visuals.widgets.inactive.bg_fill.gamma_multiply(0.6));
    painter.rect_filled(rail.with_max_x(x_of(reached)), 3.0, ACCENT.gamma_multiply(0.4));
    painter.rect_filled(rail.with_max_x(now), 3.0, ACCENT);
    painter.circle(pos2(now, rail.center().y), 6.5, visuals.strong_text_color(), Stroke::new(1.5, ACCENT));
    let has_moved =
        response.clicked() || response.drag_started() || response.dragged() && response.drag_delta().x != 0.0;
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| has_moved) {
        desk.seek(time_at(pointer.x));
    }
    if let Some(pointer) = response.hover_pos() {
        let help =
            if desk.is_replay() { "" } else { "\nDrag to rewind. Playing on from there forgets what came after" };
        response.on_hover_text_at_pointer(RichText::new(format!("{:.1} s{help}", time_at(pointer.x))));
    }
    for (number, (time, _)) in keys.into_iter().enumerate() {
        let centre = pos2(x_of(time), rail.top() - 2.0);
        let mark = ui.interact(
            Rect::from_center_size(centre, vec2(2.0 * MARK, 2.0 * MARK)),
            ui.scope_id().with(number),
            Sense::click(),
        );
        let name = format!("Keyframe at {} s", tidy(time));
        mark.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, &name));
        let corners =
            [vec2(0.0, -MARK), vec2(MARK, 0.0), vec2(0.0, MARK), vec2(-MARK, 0.0)].map(|offset| centre + offset);
        painter.add(Shape::convex_polygon(corners.into(), SELECTED, Stroke::new(1.0, Color32::from_black_alpha(180))));
        if mark.clicked() {
            desk.seek(time);
            desk.rig.set_mode(Mode::Directed);
        } else if mark
            .on_hover_text(format!("{name}. Click to go there, and right-click to remove it"))
            .secondary_clicked()
        {
            desk.change("Remove a keyframe", [Edit::Remove(editor::Key::of("film.key").then(number))]);
        }
    }
}
