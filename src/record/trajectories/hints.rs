//! What the words above a table say of its unit and its frame rate, and how to ask for what they do not.

use super::{FRAME_RATES, QUESTION};
use crate::InputError;
use std::path::Path;

/// Each with its length in metres.
pub(crate) const UNITS: [(&str, f64); 4] = [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("ft", 0.3048)];

pub(super) fn unit_named(word: &str) -> Option<f64> {
    let short = match word.trim_end_matches('s') {
        "metre" | "meter" => "m",
        "centimetre" | "centimeter" => "cm",
        "millimetre" | "millimeter" => "mm",
        _ => word,
    };
    UNITS.iter().find(|(name, _)| *name == short).map(|&(_, metres)| metres)
}

/// In lower case. A number keeps its point or comma.
fn words(line: &str) -> Vec<String> {
    let parts = line.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '.' | ','));
    let parts = parts.flat_map(|part| part.split_inclusive(|it| it == ',' && part.contains(char::is_alphabetic)));
    parts.map(|part| part.trim_matches(['.', ',']).to_lowercase()).filter(|word| !word.is_empty()).collect()
}

/// As in `x/cm`, `X [m]`, `unit: cm` or `the coordinates (in metres)`.
pub(super) fn unit(line: &str) -> Option<f64> {
    let words = words(line);
    let is_of_places =
        words.iter().any(|word| word == "x" || word.starts_with("coordinate") || word.starts_with("position"));
    let introduces = |word: &str| matches!(word, "x" | "unit" | "units") || word == "in" && is_of_places;
    words.array_windows().filter(|[before, _]| introduces(before)).find_map(|[_, word]| unit_named(word))
}

pub(super) fn has_two_units(header: &str) -> bool {
    let words = words(header);
    let of = |axis| words.array_windows().filter(|[name, _]| name == axis).find_map(|[_, word]| unit_named(word));
    of("x").zip(of("y")).is_some_and(|(x, y)| x != y)
}

/// As in `framerate: 25`, `frame rate = 12,5`, `fps 16` or `at 25 fps`.
pub(super) fn frame_rate(line: &str) -> Option<f64> {
    let words = words(
        &line
            .to_lowercase()
            .replace("fps", " fps ")
            .replace("frame rate", "framerate")
            .replace("frame_rate", "framerate"),
    );
    let number = |word: &str| word.replace(',', ".").parse().ok().filter(|rate| FRAME_RATES.contains(rate));
    words.array_windows().find_map(|[first, second]| match (&**first, &**second) {
        ("framerate" | "fps", rate) | (rate, "fps") => number(rate),
        _ => None,
    })
}

/// Names all that is missing at once. `columns` says why their order is in doubt, if it is.
pub(super) fn ask(path: &Path, lacks_unit: bool, lacks_rate: bool, columns: Option<String>) -> InputError {
    let wants = [
        (lacks_unit, "unit", "its unit", "--unit m or --unit cm"),
        (lacks_rate, "fps", "its frame rate", "--input-fps, as in --input-fps 16"),
        (columns.is_some(), "columns", "the order of its columns", "--columns, as in --columns id,frame,x,y,z"),
    ];
    let wants = Vec::from_iter(wants.into_iter().filter(|it| it.0));
    let [keys, what, flags] = [
        Vec::from_iter(wants.iter().map(|it| it.1)).join(","),
        Vec::from_iter(wants.iter().map(|it| it.2)).join(" or "),
        Vec::from_iter(wants.iter().map(|it| it.3)).join(", and "),
    ];
    let doubt = columns.map(|doubt| format!(" ({doubt})")).unwrap_or_default();
    let mut error = InputError::new(path.display(), format!("it does not say {what}{doubt}; give {flags}"));
    error.key = Some(format!("{QUESTION}{keys}"));
    error
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ways_to_say_them_are_understood_and_other_words_are_not() {
        for (line, expected) in [
            ("# id frame x/cm y/cm z/cm", Some(0.01)),
            ("id,frame,x_m,y_m", Some(1.0)),
            ("ID;Frame;X [mm];Y [mm]", Some(0.001)),
            ("#X,Y,Z: the agents coordinates (in metres)", Some(1.0)),
            ("# Unit: CM", Some(0.01)),
            ("# height in cm", None),
            ("# PersID Frame X Y Z", None),
        ] {
            assert_eq!(unit(line), expected, "{line}");
        }
        for (line, expected) in [
            ("# framerate: 25 fps", Some(25.0)),
            ("Frame rate = 12,5;;;", Some(12.5)),
            ("# framerate: 20,,,,", Some(20.0)),
            ("framerate,16", Some(16.0)),
            ("Run 3, filmed at 30fps", Some(30.0)),
            ("# id frame x y", None),
        ] {
            assert_eq!(frame_rate(line), expected, "{line}");
        }
    }
}
