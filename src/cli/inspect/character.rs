//! What Throng makes of a character.

use super::Report;
use crate::InputError;
use crate::avatar::Avatar;
use crate::avatar::recipe::Recipe;
use serde_json::json;

pub(super) fn character(recipe: &Recipe) -> Result<Report, InputError> {
    let Avatar { name, character, levels, warnings, .. } = Avatar::load(recipe, &[])?;
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let (triangles, joints) = (character.indices().len() / 3, character.animations().joints - 1);
    let facing = (character.facing.to_degrees().round() as i32).rem_euclid(360);
    let way = match facing % 90 {
        0 => ["+z", "+x", "-z", "-x"][facing as usize / 90].into(),
        _ => format!("{facing} degrees from +z"),
    };
    let mut lines = vec![
        format!("character {name}: {triangles} triangles, {joints} joints and rigid parts"),
        format!("height: {:.2} units in the file, drawn {:.2} m tall", character.file_height, character.height()),
        format!("faces: {way}"),
        format!("parts, which `hide` can leave out: {}", listed(&character.part_names)),
        format!("clips: {}", listed(&character.clip_names)),
    ];
    let mut roles = Vec::new();
    for clip in character.animations().clips() {
        let (role, name, seconds, speed) = (clip.role().name(), clip.name(), clip.duration(), clip.speed());
        let pace = if speed > 0.0 { format!(", at {speed:.2} m/s") } else { String::new() };
        lines.push(format!("  {role}: {name}, {seconds:.2} s{pace}"));
        roles.push(json!({ "role": role, "clip": name, "seconds": seconds, "speed": speed }));
    }
    lines.push("levels:".into());
    let levels = levels.iter().map(|level| {
        let (bounds, triangles) = (level.look.bounds(), level.look.triangles());
        let ([min, max], (centre, radius), (width, heights)) =
            (bounds.bounding_box(), bounds.sphere(), bounds.cylinder());
        lines.push(format!("  {}: {triangles} triangles, {}", level.name, level.reach));
        json!({
            "name": level.name,
            "triangles": triangles,
            "box": [min.to_array(), max.to_array()],
            "sphere": { "centre": centre.to_array(), "radius": radius },
            "cylinder": { "radius": width, "bottom": heights[0], "top": heights[1] },
        })
    });
    let json = json!({
        "kind": "character",
        "name": name,
        "triangles": triangles,
        "joints": joints,
        "height": character.height(),
        "facing": facing,
        "parts": character.part_names,
        "clips": character.clip_names,
        "roles": roles,
        "levels": Vec::from_iter(levels),
    });
    Ok(Report { lines, json })
}

fn listed(names: &[String]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
