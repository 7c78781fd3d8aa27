//! Colours and spacing.

use crate::editor::ThingKind;
use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(0x2f, 0x7f, 0xd1);
pub(super) const SELECTED: Color32 = Color32::from_rgb(0xff, 0xb0, 0x1e);

pub(super) fn colour_of_thing(kind: ThingKind) -> Color32 {
    match kind {
        ThingKind::Exit => Color32::from_rgb(0x1c, 0x9a, 0x48),
        ThingKind::Hazard => Color32::from_rgb(0xd6, 0x30, 0x2f),
        ThingKind::Door => Color32::from_rgb(0xb0, 0x6a, 0x20),
        ThingKind::Source | ThingKind::Spread => Color32::from_rgb(0x84, 0x55, 0xc4),
        ThingKind::Waypoint => Color32::from_rgb(0xe0, 0x7b, 0x10),
        ThingKind::Line | ThingKind::Area => Color32::from_rgb(0xc2, 0x18, 0x8f),
        ThingKind::Zone => Color32::from_rgb(0x0e, 0x8f, 0x9c),
        ThingKind::Preference => Color32::from_rgb(0x5c, 0x85, 0x2a),
        ThingKind::Wall | ThingKind::Obstacle | ThingKind::Room => ACCENT,
    }
}

pub(super) fn menu_style(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    (style.spacing.button_padding, style.spacing.item_spacing.y) = (vec2(8.0, 3.0), 2.0);
}

pub(super) fn install(context: &egui::Context) {
    // In a slow frame, any click seems long.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.all_styles_mut(|style| {
        for text in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(text, FontId::proportional(13.5));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 5.0), vec2(7.0, 3.0));
        (style.spacing.interact_size.y, style.spacing.combo_height) = (22.0, 380.0);
        style.spacing.scroll.floating_allocated_width = 4.0;
        (style.interaction.selectable_labels, style.visuals.slider_trailing_fill) = (false, true);
        let widgets = &mut style.visuals.widgets;
        for look in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            look.corner_radius = CornerRadius::same(4);
        }
    });
    context.style_mut_of(Theme::Dark, |style| {
        let (visuals, panel) = (&mut style.visuals, Color32::from_rgb(0x20, 0x22, 0x26));
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (panel, panel, Color32::from_rgb(0x15, 0x16, 0x19));
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (Color32::from_rgb(0x25, 0x5f, 0x9e), Stroke::new(1.0, Color32::WHITE));
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        (visuals.weak_text_color, visuals.error_fg_color) =
            (Some(Color32::from_gray(145)), Color32::from_rgb(0xff, 0x85, 0x7a));
    });
    context.style_mut_of(Theme::Light, |style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(45);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(35);
        (style.visuals.weak_text_color, style.visuals.warn_fg_color) =
            (Some(Color32::from_gray(105)), Color32::from_rgb(0xb4, 0x4b, 0x00));
        style.visuals.error_fg_color = Color32::from_rgb(0xc0, 0x1c, 0x1c);
    });
}
