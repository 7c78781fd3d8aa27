//! The `[[avatar]]` tables, each crowd's `avatar`, and the levels of detail in `[render]`.

use super::choice::{read_values, required_name};
use super::field::{Field, Source};
use super::names::TakenNames;
use super::tree::{Node, Value};
use crate::Registry;
use crate::anim::{self, Fit, Role};
use crate::avatar::recipe::{AnimationRecipe, Detail, LevelRecipe, MOST_LEVELS, Reach, Recipe};
use crate::avatar::representations::STATIC;
use crate::avatar::{Casting, Mix, library};
use crate::input::{InputError, has_extension};
use crate::sim::Kind;
use crate::sim::registry::Chosen;
use glam::Vec3;
use std::path::Path;

/// What `[render]` has unless it says otherwise.
pub(crate) const USUAL_DETAIL: &str = r#"
levels = [
    { name = "skinned", pixels = 180 },
    { name = "simplified", triangles = 1500, pixels = 80 },
    { name = "simplified", triangles = 500, pixels = 40 },
    { name = "impostor", pixels = 4 },
    "dot",
]
animation = [{ name = "locomotion", pixels = 30 }, { name = "one-clip", pixels = 8 }, "frozen"]
"#;
const KEYS: [&str; 12] = [
    "name",
    "file",
    "height",
    "height_spread",
    "up",
    "facing",
    "clips",
    "speeds",
    "extra_clips",
    "hide",
    "levels",
    "animation",
];
/// In degrees.
const FACINGS: [(&str, f64); 4] = [("+z", 0.0), ("+x", 90.0), ("-z", 180.0), ("-x", 270.0)];
const UPS: [(&str, Vec3); 3] = [("+y", Vec3::Y), ("+z", Vec3::Z), ("-z", Vec3::NEG_Z)];
/// With the named ones, their keyframes can be counted in twelve bits.
const MOST_EXTRA_CLIPS: usize = 16;

pub(crate) fn usual_detail(registry: &Registry) -> Result<Detail, InputError> {
    let source = Source { file: "the usual levels of detail", text: USUAL_DETAIL, origins: &[] };
    read_detail(&Field::root(&source, &Node::parse(source.text, source.file)?), None, registry, Path::new(""))
}

pub(super) fn read(root: &Field<'_>, registry: &Registry, folder: &Path) -> Result<Casting, InputError> {
    let mut usual = usual_detail(registry)?;
    if let Some(render) = root.get("render") {
        usual = read_detail(&render, Some(&usual), registry, folder)?;
    }
    let mut casting = Casting { recipes: Vec::new(), usual, folder: folder.into(), mixes: Vec::new() };
    let mut taken = TakenNames::new();
    for table in root.items_of("avatar")? {
        let recipe = read_avatar(&table, &casting, registry)?;
        taken.claim(&recipe.name, &table)?;
        casting.declare(recipe).map_err(|cause| table.error(format!("is one too many: {cause}")))?;
    }
    let people = casting.find(library::PEOPLE, folder).map_err(|cause| root.error(format!("is too large: {cause}")))?;
    for crowd in [root.items_of("crowd")?, root.items_of("source")?].concat() {
        let mix = crowd.optional("avatar", |field| read_mix(field, &mut casting, folder))?;
        casting.mixes.push(mix.unwrap_or_else(|| people.clone()));
    }
    // The first who are painted into an empty world then need not wait for their avatars.
    casting.mixes.extend(casting.mixes.is_empty().then_some(people));
    Ok(casting)
}

fn read_mix(field: &Field<'_>, casting: &mut Casting, folder: &Path) -> Result<Mix, InputError> {
    let find = |name: &Field<'_>| {
        let text = name.text()?.trim();
        casting.find(text, name.base(folder)).map_err(|cause| name.error(format!("is \"{text}\", but {cause}")))
    };
    match &field.one_or_more().iter().map(find).collect::<Result<Vec<Mix>, _>>()?[..] {
        [] => Err(field.must_be("the name or the file of an avatar, or a list of some")),
        [only] if !matches!(field.value(), Value::List(_)) => Ok(only.clone()),
        all => Ok(Mix::InTurn(all.iter().flat_map(Mix::members).copied().collect())),
    }
}

fn read_avatar(table: &Field<'_>, casting: &Casting, registry: &Registry) -> Result<Recipe, InputError> {
    table.table(&KEYS)?;
    let file = table.get("name").filter(|_| table.get("file").is_none());
    let file = file.map_or_else(|| table.require("file", "\"knight.glb\", or \"woman\""), Ok)?;
    let text = file.text()?.trim();
    let source = casting.source(text, file.base(&casting.folder));
    let source = source.map_err(|cause| file.error(format!("is \"{text}\", but {cause}")))?;
    let name =
        table.optional("name", Field::text)?.map_or_else(|| library::name_of(&source), |name| name.trim().into());
    let detail = read_detail(table, Some(&casting.usual), registry, &casting.folder)?;
    let mut recipe = Recipe { fit: read_fit(table)?, place: Some(table.place()), ..Recipe::new(name, source, detail) };
    if let Some(spread) = table.optional("height_spread", |spread| spread.number(0.0..=0.5, ""))? {
        recipe.height_spread = spread as f32;
    }
    Ok(recipe)
}

fn read_fit(table: &Field<'_>) -> Result<Fit, InputError> {
    let texts = |key| -> Result<Vec<String>, InputError> {
        table.get(key).iter().flat_map(Field::one_or_more).map(|name| Ok(name.text()?.into())).collect()
    };
    let mut clips = Vec::new();
    if let Some(roles) = table.get("clips") {
        roles.table(&Role::NAMED.map(|(key, _)| key))?;
        for (key, role) in Role::NAMED {
            clips.extend(roles.optional(key, Field::text)?.map(|name| (role, name.into())));
        }
    }
    let (gaits, mut speeds) =
        (Vec::from_iter(Role::NAMED.into_iter().filter(|it| it.1.usual_speed().is_some())), Vec::new());
    if let Some(given) = table.get("speeds") {
        given.table(&Vec::from_iter(gaits.iter().map(|&(key, _)| key)))?;
        for (key, role) in gaits {
            speeds.extend(given.optional(key, |speed| Ok((role, speed.number(0.05..=50.0, "m/s")? as f32)))?);
        }
    }
    let extra = texts("extra_clips")?;
    if extra.len() > MOST_EXTRA_CLIPS {
        return Err(table.error(format!("has {} extra clips, but the limit is {MOST_EXTRA_CLIPS}", extra.len())));
    }
    clips.extend(extra.into_iter().map(|name| (Role::Other, name)));
    let degrees = table.optional("facing", |facing| match facing.value() {
        Value::Text(_) => facing.choice_of("axis along the ground", &FACINGS),
        _ => facing.number(-360.0..=360.0, "degrees"),
    })?;
    Ok(Fit {
        height: table.optional("height", |height| height.number(0.1..=20.0, "m"))?.map(|height| height as f32),
        facing: degrees.map(|degrees| degrees.to_radians() as f32),
        up: table.optional("up", |up| up.choice_of("axis to stand on", &UPS))?,
        clips,
        speeds,
        hidden: texts("hide")?,
    })
}

/// Reads `levels` and `animation`, and takes from `usual` what is not there.
fn read_detail(
    table: &Field<'_>,
    usual: Option<&Detail>,
    registry: &Registry,
    folder: &Path,
) -> Result<Detail, InputError> {
    let level = |(field, representation, reach): (Field<'_>, Chosen<_>, _)| {
        let is_static = representation.kind.name == STATIC;
        let model = field.optional("file", |file| match is_static {
            true => Ok(anim::Source::File(file.path(folder)?)),
            false => Err(file.error(format!("is only for `{STATIC}`, since the others need the avatar's own clips"))),
        })?;
        let shader = field.optional("shader", |shader| match shader.text()?.trim() {
            file if has_extension(Path::new(file), "wgsl") => Ok(shader.path(folder)?.display().to_string()),
            name => Ok(name.into()),
        })?;
        Ok(LevelRecipe { representation, reach, shader, model })
    };
    let levels = table.optional("levels", |list| {
        read_levels(list, "representation", &registry.representations, &["shader", "file"])?
            .into_iter()
            .map(level)
            .collect()
    })?;
    let animation = table.optional("animation", |list| {
        let levels = read_levels(list, "animation controller", &registry.animations, &[])?;
        Ok(levels.into_iter().map(|(_, controller, reach)| AnimationRecipe { controller, reach }).collect())
    })?;
    Ok(Detail {
        levels: levels.or_else(|| Some(usual?.levels.clone())).unwrap_or_default(),
        animation: animation.or_else(|| Some(usual?.animation.clone())).unwrap_or_default(),
    })
}

type Levels<'a, T> = Vec<(Field<'a>, Chosen<T>, Reach)>;

/// One choice from `kinds`, or a list of them, finest first. Their tables may also have `other_keys`.
fn read_levels<'a, T: ?Sized>(
    list: &Field<'a>,
    what: &str,
    kinds: &[Kind<T>],
    other_keys: &[&str],
) -> Result<Levels<'a, T>, InputError> {
    let (fields, names) = (list.one_or_more(), Vec::from_iter(kinds.iter().map(|kind| kind.name)));
    if !(1..=MOST_LEVELS).contains(&fields.len()) {
        return Err(list.must_be(format!("a list of 1 to {MOST_LEVELS} levels")));
    }
    let mut levels: Levels<'a, T> = Vec::new();
    for (number, field) in (1..).zip(&fields) {
        let name = required_name(field, names[0])?;
        let kind = kinds[name.choice(what, &names)?].clone();
        let values = read_values(Some(field), &kind.parameters, &[&["pixels", "within"], other_keys].concat(), &[])?;
        let reach = read_reach(field, levels.last().map(|level| level.2), number == fields.len())?;
        levels.push((field.clone(), Chosen { kind, values }, reach));
    }
    Ok(levels)
}

fn read_reach(level: &Field<'_>, before: Option<Reach>, is_last: bool) -> Result<Reach, InputError> {
    let (field, reach) = match (level.get("pixels"), level.get("within")) {
        (None, None) if is_last => return Ok(Reach::Rest),
        (None, None) => {
            return Err(level.error("needs `pixels`, its least height on screen, or `within`, its metres from the eye"));
        }
        (Some(_), Some(within)) => return Err(within.error("cannot go with `pixels`; keep one of them")),
        (Some(pixels), None) => (pixels.clone(), Reach::Pixels(pixels.number(0.01..=1e5, "px")? as f32)),
        (None, Some(within)) => (within.clone(), Reach::Within(within.number(0.01..=1e5, "m")? as f32)),
    };
    match (before, reach) {
        _ if is_last => Err(field.error("is on the last level, which takes everyone further away; leave it out")),
        (Some(Reach::Pixels(finer)), Reach::Pixels(pixels)) if pixels >= finer => {
            Err(field.must_be(format!("less than the {finer} px of the level before")))
        }
        (Some(Reach::Within(finer)), Reach::Within(metres)) if metres <= finer => {
            Err(field.must_be(format!("more than the {finer} m of the level before")))
        }
        (Some(Reach::Pixels(_)), Reach::Within(_)) | (Some(Reach::Within(_)), Reach::Pixels(_)) => {
            Err(field.error("is not how the level before is measured; give all levels `pixels`, or all `within`"))
        }
        _ => Ok(reach),
    }
}
