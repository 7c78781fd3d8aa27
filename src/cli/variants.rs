//! `--vary`: scenarios with every combination of some values.

use super::options::open_and_warn;
use crate::input::InputError;
use crate::record::trajectories::is_trajectory_file;
use crate::scenario::{Scenario, ScenarioLoader};
use std::path::{Path, PathBuf};

const MOST_VARIANTS: usize = 10_000;

pub(super) struct Trial<'a> {
    /// Its file, and its value for each key.
    pub labels: Vec<String>,
    pub path: &'a Path,
    pub loader: ScenarioLoader,
}

impl Trial<'_> {
    pub fn open(&self) -> anyhow::Result<Scenario> {
        open_and_warn(&self.loader, self.path).map_err(|error| match &self.labels[1..] {
            [] => error,
            values => error.context(format!("with {}", values.join(", "))),
        })
    }
}

pub(super) fn trials<'a>(
    paths: &'a [PathBuf],
    vary: &[(String, String)],
    loader: &ScenarioLoader,
) -> Result<Vec<Trial<'a>>, InputError> {
    // Beside observed people, what says how to read those is not for the others.
    let is_mixed = paths.iter().any(|path| is_trajectory_file(path));
    let plain = |path: &'a PathBuf| {
        let loader = if is_mixed && !is_trajectory_file(path) { loader.without_import() } else { loader.clone() };
        Trial { labels: vec![path.display().to_string()], path, loader }
    };
    let mut trials = Vec::from_iter(paths.iter().map(plain));
    for (number, (key, list)) in vary.iter().enumerate() {
        let (key, values) = (key.trim(), split(list));
        if vary[..number].iter().any(|(earlier, _)| earlier.trim() == key) {
            return Err(InputError::new("--vary", format!("{key} is given twice; list its values once, with commas")));
        }
        if trials.len() * values.len() > MOST_VARIANTS {
            return Err(InputError::new("--vary", format!("there are more than {MOST_VARIANTS} combinations")));
        }
        let varied = |Trial { labels, path, loader }: &Trial<'a>, value: &str| Trial {
            labels: [labels, &[value.to_owned()][..]].concat(),
            path,
            loader: match key {
                "controller" => loader.clone().controller(value),
                "regions" | "partitioner" => loader.clone().set(&format!("server.{key}"), value),
                _ => loader.clone().set(key, value),
            },
        };
        trials = trials.iter().flat_map(|trial| values.iter().map(move |value| varied(trial, value))).collect();
    }
    Ok(trials)
}

/// At each comma that is not inside brackets or quotes.
fn split(list: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0, None);
    let is_a_break = |letter: char| {
        match (letter, quote) {
            ('"' | '\'', None) => quote = Some(letter),
            (_, Some(opening)) => quote = quote.filter(|_| letter != opening),
            ('[' | '{' | '(', None) => depth += 1,
            (']' | '}' | ')', None) => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && quote.is_none()
    };
    list.split(is_a_break).map(str::trim).collect()
}
