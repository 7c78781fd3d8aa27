//! The figures of many runs, with their means and spreads, as a table, CSV and JSON.

use crate::input::{InputError, suggestion};
use crate::record::inert;
use serde_json::{Map, Value, json};
use std::io::Write;

const USUAL: [&str; 10] = [
    "seconds",
    "left",
    "dead",
    "stalled",
    "scores.path_length",
    "scores.effort",
    "scores.overlaps",
    "server.ack_share",
    "server.response_cycles",
    "wall_seconds",
];
/// Those of a scenario's lines and areas.
const MEASURED: [(&str, &str); 3] = [("lines.", ".flow"), ("areas.", ".density"), ("areas.", ".speed")];
const WITH_REGIONS: [&str; 8] = [
    "partition.fitness",
    "partition.border_agents",
    "partition.load_sd",
    "partition.max_load",
    "partition.migrations",
    "partition.ms",
    "regions.slowest_ms",
    "regions.border_bytes",
];

/// Every number of a run, by the keys that lead to it.
type Figures = Map<String, Value>;

#[derive(Default)]
pub(super) struct Results {
    /// What the labels of each variant stand for.
    pub keys: Vec<String>,
    pub variants: Vec<Variant>,
}

pub(super) struct Variant {
    pub labels: Vec<String>,
    /// Each with its seed and its state hash.
    runs: Vec<(u64, Value, Figures)>,
}

#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub mean: f64,
    /// The sample standard deviation, which one run does not have.
    pub sd: Option<f64>,
}

fn flatten(path: &str, value: &Value, figures: &mut Figures) {
    // A figure that this run has no value for is still known by its name.
    if value.is_number() || value.is_null() {
        figures.insert(path.into(), value.clone());
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        flatten(&if path.is_empty() { key.clone() } else { format!("{path}.{key}") }, inner, figures);
    }
}

impl Variant {
    /// From the JSON of each seed's run.
    pub fn new(labels: Vec<String>, runs: Vec<(u64, Value)>) -> Self {
        let runs = runs.into_iter().map(|(seed, json)| {
            let mut figures = Figures::new();
            flatten("", &json, &mut figures);
            (seed, json["state_hash"].clone(), figures)
        });
        Self { labels, runs: runs.collect() }
    }

    pub fn spread(&self, name: &str) -> Option<Spread> {
        let values = Vec::from_iter(self.runs.iter().filter_map(|(.., figures)| figures.get(name)?.as_f64()));
        let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        (count > 0.0).then(|| Spread { mean, sd: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()) })
    }
}

impl Spread {
    /// To about three figures.
    fn text(self) -> String {
        let is_whole = self.mean.fract() == 0.0 && self.sd.is_none_or(|sd| sd == 0.0);
        let decimals = if is_whole { 0 } else { (2.0 - self.mean.abs().log10().floor()).clamp(0.0, 4.0) as usize };
        let sd = self.sd.filter(|&sd| sd > 0.0).map(|sd| format!(" ± {sd:.decimals$}"));
        format!("{:.decimals$}{}", self.mean, sd.unwrap_or_default())
    }
}

impl Results {
    fn names(&self) -> Vec<String> {
        let all = self.variants.iter().flat_map(|variant| &variant.runs).flat_map(|(.., figures)| figures.clone());
        Figures::from_iter(all).into_iter().map(|(name, _)| name).collect()
    }

    /// The full names of the `wanted` figures, whose last part will do; or the usual ones.
    pub fn choose(&self, wanted: &[String]) -> Result<Vec<String>, InputError> {
        let names = self.names();
        if wanted.is_empty() {
            let usual = if names.iter().any(|name| name == WITH_REGIONS[0]) { &WITH_REGIONS[..] } else { &USUAL };
            let is_measured =
                |name: &String| MEASURED.iter().any(|(start, end)| name.starts_with(start) && name.ends_with(end));
            let has_dead = self.variants.iter().any(|variant| variant.spread("dead").is_some_and(|it| it.mean > 0.0));
            let usual = usual.iter().filter(|&&name| name != "dead" || has_dead);
            return Ok(usual.map(|&name| name.into()).chain(names.into_iter().filter(is_measured)).collect());
        }
        let find = |word: &str| {
            let found =
                names.iter().find(|name| *name == word).or_else(|| names.iter().find(|name| last_part(name) == word));
            found.cloned().ok_or_else(|| {
                let advice =
                    suggestion(word, names.iter().map(|name| if word.contains('.') { name } else { last_part(name) }));
                InputError::new("--show", format!("these runs have no figure \"{word}\"; {advice}"))
            })
        };
        wanted.iter().map(|word| find(word.trim())).collect()
    }

    /// The places of the labels that tell the variants apart.
    pub fn telling(&self) -> Vec<usize> {
        let differs =
            |&place: &usize| self.variants.iter().any(|it| it.labels[place] != self.variants[0].labels[place]);
        Some(Vec::from_iter((0..self.keys.len()).filter(differs))).filter(|it| !it.is_empty()).unwrap_or(vec![0])
    }

    /// A table that reads well in a terminal, and is Markdown too.
    pub fn as_text(&self, shown: &[String]) -> String {
        let places = self.telling();
        let titles = places.iter().map(|&place| &*self.keys[place]).chain(shown.iter().map(|name| last_part(name)));
        let mut rows = vec![Vec::from_iter(titles.map(String::from))];
        rows.extend(self.variants.iter().map(|variant| {
            let figures = shown.iter().map(|name| variant.spread(name).map(Spread::text).unwrap_or_default());
            places.iter().map(|&place| variant.labels[place].replace('|', "\\|")).chain(figures).collect()
        }));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or_default();
        let widths = Vec::from_iter((0..rows[0].len()).map(width));
        rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        let line = |row: &Vec<String>| {
            String::from_iter(row.iter().zip(&widths).map(|(it, &width)| format!("| {it:width$} "))) + "|"
        };
        let notes = self.notes(shown).into_iter().map(|note| format!("\n\n{note}"));
        Vec::from_iter(rows.iter().map(line)).join("\n") + &String::from_iter(notes)
    }

    /// What stands under the table.
    fn notes(&self, shown: &[String]) -> Vec<String> {
        let (seeds, runs) = (self.variants[0].runs.len(), self.variants.iter().flat_map(|variant| &variant.runs));
        let is_cut_short = |figures: &Figures| {
            let has_way_out = figures["left"] != 0 || figures.keys().any(|key| key.starts_with("exits."));
            figures["remaining"] != 0 && has_way_out
        };
        let cut_short = runs.filter(|(.., figures)| is_cut_short(figures)).count();
        let notes = [
            (seeds > 1).then(|| format!("Means ± standard deviations over {seeds} seeds.")),
            (cut_short > 0 && shown.iter().any(|name| name == "seconds")).then(|| {
                format!("Runs that ended with people still there, whose seconds are no time to empty: {cut_short}.")
            }),
        ];
        notes.into_iter().flatten().collect()
    }

    pub fn as_json(&self) -> Value {
        let names = self.names();
        let variant = |variant: &Variant| {
            let spreads = || names.iter().filter_map(|name| Some((name.clone(), variant.spread(name)?)));
            let run =
                |(seed, hash, figures): &(_, _, _)| json!({ "seed": seed, "state_hash": hash, "figures": figures });
            json!({
                "values": Value::from_iter(self.keys.iter().cloned().zip(variant.labels.iter().cloned())),
                "mean": Value::from_iter(spreads().map(|(name, it)| (name, it.mean))),
                "sd": Value::from_iter(spreads().map(|(name, it)| (name, it.sd))),
                "runs": Value::from_iter(variant.runs.iter().map(run)),
            })
        };
        json!({ "variants": Value::from_iter(self.variants.iter().map(variant)) })
    }

    pub fn write_means(&self, file: impl Write) -> csv::Result<()> {
        let (mut csv, names) = (csv::Writer::from_writer(file), self.names());
        let titles = names.iter().flat_map(|name| [format!("{name} mean"), format!("{name} sd")]);
        csv.write_record(self.keys.iter().map(|key| inert(key)).chain(["seeds".into()]).chain(titles))?;
        for variant in &self.variants {
            let spreads = names.iter().map(|name| variant.spread(name));
            let numbers = spreads.flat_map(|it| [it.map(|it| it.mean), it.and_then(|it| it.sd)]);
            let numbers = [Some(variant.runs.len() as f64)].into_iter().chain(numbers);
            let numbers = numbers.map(|number| number.map(|number| number.to_string()).unwrap_or_default());
            csv.write_record(variant.labels.iter().map(|label| inert(label)).chain(numbers))?;
        }
        Ok(csv.flush()?)
    }

    pub fn write_runs(&self, file: impl Write) -> csv::Result<()> {
        let (mut csv, names) = (csv::Writer::from_writer(file), self.names());
        csv.write_record(
            self.keys.iter().map(|key| inert(key)).chain(["run_seed".into()]).chain(names.iter().cloned()),
        )?;
        for variant in &self.variants {
            for (seed, _, figures) in &variant.runs {
                let numbers = names.iter().map(|name| {
                    figures.get(name).filter(|it| it.is_number()).map(Value::to_string).unwrap_or_default()
                });
                csv.write_record(
                    variant.labels.iter().map(|label| inert(label)).chain([seed.to_string()]).chain(numbers),
                )?;
            }
        }
        Ok(csv.flush()?)
    }
}

fn last_part(name: &str) -> &str {
    name.split_once('.').map_or(name, |(_, rest)| rest)
}
