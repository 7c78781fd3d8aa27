//! The avatars in use: a preview, their size, the roles of their clips, and their representations.

use super::ladder::Ladder;
use super::turntable::Turntable;
use crate::anim::{Role, Source};
use crate::avatar::{Avatar, library};
use crate::editor::values::table;
use crate::editor::{Edit, Key, as_written};
use crate::scenario::tree::Node;
use crate::sim::Parameter;
use crate::ui::desk::Desk;
use crate::ui::files::Purpose;
use crate::ui::form::{Form, choice, heading, plain, title};
use egui::Ui;
use std::path::Path;

const NO_CLIP: &str = "(none)";

/// The number of the table that declares an avatar of this name, or where that would go.
fn number_of(name: &str, tree: &Node) -> usize {
    let is_named = |table: &Node| match ["name", "file"].map(|key| table.get(key).and_then(Node::text)) {
        [Some(own), _] => own.trim().eq_ignore_ascii_case(name),
        [None, file] => {
            file.is_some_and(|file| library::name_of(&Source::File(file.into())).eq_ignore_ascii_case(name))
        }
    };
    tree.items_of("avatar").iter().position(is_named).unwrap_or(tree.items_of("avatar").len())
}

/// That of the avatar that panels are about.
pub(super) fn table_of(desk: &Desk) -> Key {
    Key::of("avatar").then(number_of(&desk.latest.cast.avatars[desk.avatar].name, &desk.latest.tree))
}

fn crowd_keys(desk: &Desk) -> impl Iterator<Item = Key> {
    (0..desk.latest.scenario.setup.crowds.len()).map(|crowd| desk.latest.crowd_key(crowd))
}

/// Gives the character in a file to those who are selected, or else to everyone.
pub(in crate::ui) fn cast_as(desk: &mut Desk, file: &Path) {
    let name = library::name_of(&Source::File(file.into()));
    let key = Key::of("avatar").then(number_of(&name, &desk.latest.tree));
    let mut edits = vec![Edit::Set(
        key,
        table([("name", name.as_str().into()), ("file", as_written(file, desk.latest.folder()).into())]),
    )];
    match desk.selection.people.is_empty() {
        true => edits.extend(crowd_keys(desk).map(|crowd| Edit::Set(crowd.then("avatar"), name.as_str().into()))),
        false => edits.push(Edit::Give(desk.identify(&desk.selection.people), "avatar", name.as_str().into())),
    }
    desk.change(format!("Cast {name}"), edits);
}

/// What gives an avatar a table, and makes the crowds that name its file name that table.
fn declaration(desk: &Desk, avatar: &Avatar) -> Vec<Edit> {
    let mut entries = vec![("name", avatar.name.as_str().into())];
    let mut edits = Vec::new();
    if let Source::File(path) = &avatar.recipe.source {
        entries.push(("file", as_written(path, desk.latest.folder()).into()));
        for list in crowd_keys(desk).map(|crowd| crowd.then("avatar")) {
            let names = list.find(&desk.latest.tree).map_or(&[][..], Node::items).iter().enumerate();
            let same = names
                .filter(|(_, name)| name.text().is_some_and(|name| desk.latest.folder().join(name.trim()) == *path));
            edits.extend(same.map(|(place, _)| Edit::Set(list.then(place), avatar.name.as_str().into())));
        }
    }
    edits.push(Edit::Default(table_of(desk), table(entries)));
    edits
}

pub(super) fn ui(ui: &mut Ui, desk: &mut Desk, turntable: &mut Turntable, wanted: &mut Option<Purpose>) {
    let cast = desk.latest.cast.clone();
    let picked = choice(ui, "Avatar", "those in use", &cast.avatars[desk.avatar].name, || {
        plain(cast.avatars.iter().map(|it| &it.name))
    });
    desk.avatar = picked.and_then(|name| cast.avatars.iter().position(|it| it.name == name)).unwrap_or(desk.avatar);
    let avatar = &cast.avatars[desk.avatar];
    turntable.ui(ui, desk, avatar);
    avatar.warnings.iter().for_each(|warning| drop(ui.colored_label(ui.visuals().warn_fg_color, warning)));
    if ui
        .button("Import a character…")
        .on_hover_text("A glTF file, for those who are selected or else for everyone")
        .clicked()
    {
        *wanted = Some(Purpose::Character);
    }
    let mut form = Form { key: table_of(desk), prelude: declaration(desk, avatar), desk };
    heading(ui, "Size");
    form.number(ui, &Parameter::new("height", "m", 0.3..=4.0, avatar.character.height().into(), "as it stands"));
    let spread = Parameter::new(
        "height_spread",
        "",
        0.0..=0.5,
        avatar.height_spread.into(),
        "people are up to this share taller or shorter",
    );
    form.labelled(ui, "    its spread", &spread);
    heading(ui, "Clips");
    for (key, role) in Role::NAMED {
        let clips = avatar
            .character
            .animations()
            .clips()
            .iter()
            .filter(|clip| avatar.character.clip_names.iter().any(|name| name == clip.name()));
        let present = clips.into_iter().find(|clip| clip.role() == role).map_or(NO_CLIP, |clip| clip.name());
        let options = || plain([NO_CLIP].into_iter().chain(avatar.character.clip_names.iter().map(String::as_str)));
        if let Some(clip) = choice(ui, &title(key), "the file's clip for this role", present, options) {
            form.set(&format!("clips.{key}"), if clip == NO_CLIP { "" } else { &clip });
        }
    }
    heading(ui, "Representations");
    let (ladder, mut has_its_own) = (Ladder::representations(form.desk), form.get("levels").is_some());
    if ui
        .checkbox(&mut has_its_own, "Its own")
        .on_hover_text("Without, these are the ones that all avatars share")
        .changed()
    {
        let key = form.key.then("levels");
        form.edit("levels", [if has_its_own { ladder.copied_to(form.desk, key) } else { Edit::Remove(key) }]);
    }
    ladder.settings(ui, desk);
}
