//! The built-in scenarios, each with a picture.

use crate::editor::Opening;
use crate::scenario::built_in::BUILT_IN;
use crate::ui::form::title;
use egui::{Align, ColorImage, Image, Label, Layout, Rect, RichText, ScrollArea, Sense, TextureHandle, Ui, UiBuilder};
use egui::{Role, WidgetInfo, pos2, vec2};

/// One above the other, in the order of the built-ins. `scripts/draw-gallery` draws them.
const PICTURES: &[u8] = include_bytes!("../../../assets/gallery.jpg");
/// In points.
const PICTURE: egui::Vec2 = vec2(224.0, 112.0);
const CARD: egui::Vec2 = vec2(PICTURE.x + 8.0, PICTURE.y + 64.0);

pub(in crate::ui) struct Gallery(TextureHandle);

impl Gallery {
    pub fn new(context: &egui::Context) -> Self {
        let image = image::load_from_memory(PICTURES).expect("the gallery's pictures are a JPEG").into_rgb8();
        let image = ColorImage::from_rgb([image.width(), image.height()].map(|it| it as usize), &image);
        Self(context.load_texture("gallery", image, egui::TextureOptions::LINEAR))
    }

    pub fn ui(&self, ui: &mut Ui) -> Option<Opening> {
        let (room, gap, mut chosen) = (ui.content_rect().size() - vec2(80.0, 120.0), ui.spacing().item_spacing.x, None);
        let columns = ((room.x / (CARD.x + gap)) as usize).clamp(1, 4);
        ui.set_width(columns as f32 * (CARD.x + gap));
        ui.horizontal(|ui| {
            ui.heading("Gallery");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.button("Close").clicked().then(|| ui.close());
                chosen = ui.button("Start with an empty world").clicked().then_some(Opening::Empty);
            });
        });
        let rows = BUILT_IN.len().div_ceil(columns);
        let height = room.y.min(rows as f32 * (CARD.y + gap));
        ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
            for row in 0..rows {
                ui.horizontal(|ui| {
                    for number in (row * columns..BUILT_IN.len()).take(columns) {
                        chosen = chosen
                            .take()
                            .or(self.card(ui, number).then(|| Opening::File(BUILT_IN[number].name.into())));
                    }
                });
            }
        });
        chosen
    }

    fn card(&self, ui: &mut Ui, number: usize) -> bool {
        let (card, response) = ui.allocate_exact_size(CARD, Sense::click());
        let name = title(&BUILT_IN[number].name.replace('-', " "));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {name}")));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(card, 6.0, ui.visuals().widgets.hovered.weak_bg_fill);
        }
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(card.shrink(4.0)).layout(Layout::top_down(Align::Min)));
        let [top, bottom] = [number, number + 1].map(|edge| edge as f32 / BUILT_IN.len() as f32);
        ui.add(
            Image::new((self.0.id(), PICTURE))
                .uv(Rect::from_min_max(pos2(0.0, top + 0.001), pos2(1.0, bottom - 0.001)))
                .corner_radius(4)
                .alt_text(&name),
        );
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.strong(name);
        // What follows the first sentence is advice for the command line.
        let summary = BUILT_IN[number].summary().split(". ").next().unwrap_or_default().trim_end_matches('.');
        ui.add(Label::new(RichText::new(summary).small().weak()).wrap());
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    }
}
