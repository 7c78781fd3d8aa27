//! A text box with highlighting, line numbers, and a mark on the line of an error.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, FontId, Rect, Response, Role, ScrollArea, Shape, TextBuffer, TextEdit, Ui, WidgetInfo, pos2};
use egui_code_editor::{ColorTheme, Syntax, Token};
use std::sync::Arc;

/// For the line numbers, in points.
const GUTTER: f32 = 32.0;

fn syntax_of(name: &str) -> Syntax {
    if name.ends_with(".lua") {
        return Syntax::lua();
    }
    let words = |list: &'static str| std::collections::BTreeSet::from_iter(list.split(' '));
    Syntax::new("WGSL")
        .with_comment("//")
        .with_comment_multiline(["/*", "*/"])
        .with_keywords(words("alias break case const continue default discard else false fn for if let loop override return struct switch true var while"))
        .with_types(words("array bool f32 i32 u32 mat3x3f mat4x4f sampler vec2 vec3 vec4 vec2f vec3f vec4f vec2u vec3u vec4u vec2i vec3i vec4i"))
}

/// Highlighting is slow, so the last text's is kept.
fn highlighted(ui: &Ui, name: &str, text: &str) -> Arc<LayoutJob> {
    let (id, is_dark) = (ui.scope_id().with("highlighted"), ui.visuals().dark_mode);
    let kept = ui.data(|data| data.get_temp::<(bool, Arc<LayoutJob>)>(id));
    let job = kept.filter(|(was_dark, job)| *was_dark == is_dark && job.text == text).map_or_else(
        || {
            let (theme, mut job) =
                (if is_dark { ColorTheme::GITHUB_DARK } else { ColorTheme::GITHUB_LIGHT }, LayoutJob::default());
            for token in Token::default().tokens(&syntax_of(name), text) {
                job.append(
                    token.buffer(),
                    0.0,
                    TextFormat::simple(FontId::monospace(12.0), theme.type_color(token.ty())),
                );
            }
            Arc::new(job)
        },
        |(_, job)| job,
    );
    ui.data_mut(|data| _ = data.insert_temp(id, (is_dark, job.clone())));
    job
}

/// It takes the rest of `ui`. Lines count from 1.
pub(super) fn text_box(ui: &mut Ui, name: &str, text: &mut String, faulty_line: Option<usize>) -> Response {
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 4.0, ui.visuals().extreme_bg_color);
    let room = ui.available_size();
    let area = ScrollArea::both().id_salt(name).auto_shrink(false).show(ui, |ui| {
        let behind = ui.painter().add(Shape::Noop);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
            ui.painter().layout_job(LayoutJob::clone(&highlighted(ui, name, text.as_str())))
        };
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: GUTTER as i8 + 8, ..egui::Margin::same(4) });
        let edit =
            TextEdit::multiline(text).id_salt(name).code_editor().frame(frame).min_size(room - egui::Vec2::splat(8.0));
        let output = edit.desired_width(f32::INFINITY).layouter(&mut layouter).show(ui);
        let (corner, is_new) = (
            output.galley_pos,
            ui.data_mut(|it| std::mem::replace(it.get_temp_mut_or_default(ui.scope_id()), faulty_line)) != faulty_line,
        );
        for (number, row) in (1..).zip(&output.galley.rows) {
            let line =
                Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.rect().translate(corner.to_vec2()).y_range());
            let is_faulty = faulty_line == Some(number);
            if is_faulty {
                ui.painter()
                    .set(behind, Shape::rect_filled(line, 0.0, ui.visuals().error_fg_color.gamma_multiply(0.25)));
                let mark = ui.interact(line, ui.scope_id().with("fault"), egui::Sense::hover());
                mark.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Error at line {number}")));
                is_new.then(|| ui.scroll_to_rect(line, None));
            }
            if ui.is_rect_visible(line) {
                let colour = if is_faulty { ui.visuals().error_fg_color } else { ui.visuals().weak_text_color() };
                ui.painter().text(
                    pos2(corner.x - 8.0, line.top()),
                    Align2::RIGHT_TOP,
                    number,
                    FontId::monospace(12.0),
                    colour,
                );
            }
        }
        output.response.response
    });
    area.inner
}
