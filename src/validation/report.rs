//! The outcomes as text, as JSON and as one HTML page.

use super::{CAVEATS, Outcome};
use crate::record::VERSION;
use html_escape::encode_text;
use serde_json::{Value, json};

pub(crate) struct Report {
    pub controller: String,
    pub seed: u64,
    /// Those of `--set`.
    pub changes: Vec<String>,
    pub outcomes: Vec<Outcome>,
}

fn verdict(passes: bool) -> &'static str {
    if passes { "pass" } else { "FAIL" }
}

impl Outcome {
    /// With the checks that fail, or else the first.
    pub fn as_text(&self) -> String {
        let shown = self.checks.iter().enumerate().filter(|&(number, it)| !it.holds() || number == 0 && self.passes());
        let checks = shown.map(|(_, it)| format!("{}: {} (wanted {})", it.what, it.measured(), it.limits()));
        format!("{}  {:<13} {}", verdict(self.passes()), self.test.name, Vec::from_iter(checks).join("; "))
    }

    fn as_json(&self) -> Value {
        let checks = self.checks.iter().map(|check| {
            let (least, most) = (check.wanted.start(), check.wanted.end());
            json!({
                "what": check.what, "value": check.value, "unit": check.unit,
                "least": least, "most": most, "passes": check.holds(),
            })
        });
        json!({
            "name": self.test.name, "title": self.test.title, "method": self.test.method,
            "passes": self.passes(), "checks": Vec::from_iter(checks),
        })
    }

    fn as_html(&self) -> String {
        let rows = self.checks.iter().map(|check| {
            let [what, measured, limits] = [&check.what, &check.measured(), &check.limits()].map(|it| escaped(it));
            format!("<tr><td>{what}<td>{measured}<td>{limits}<td>{}\n", badge(check.holds()))
        });
        format!(
            "<section id=\"{}\"><h2>{} {}</h2>\n<p>{}</p>\n<table><tr><th>Figure<th>Measured<th>Wanted<th>\n{}</table>\n\
             <div class=\"plots\">{}</div></section>\n",
            self.test.name,
            escaped(self.test.title),
            badge(self.passes()),
            escaped(self.test.method),
            String::from_iter(rows),
            self.plots.concat(),
        )
    }
}

fn escaped(text: &str) -> String {
    encode_text(text).into()
}

fn badge(passes: bool) -> String {
    format!("<span class=\"{}\">{}</span>", verdict(passes).to_lowercase(), verdict(passes))
}

impl Report {
    pub fn passes(&self) -> bool {
        self.outcomes.iter().all(Outcome::passes)
    }

    pub fn summary(&self) -> String {
        let passed = self.outcomes.iter().filter(|outcome| outcome.passes()).count();
        format!("{} passes {passed} of {} tests", self.controller, self.outcomes.len())
    }

    pub fn as_json(&self) -> Value {
        json!({
            "throng": VERSION, "controller": self.controller, "seed": self.seed, "changes": self.changes,
            "passes": self.passes(), "caveats": CAVEATS,
            "tests": Vec::from_iter(self.outcomes.iter().map(Outcome::as_json)),
        })
    }

    pub fn as_html(&self) -> String {
        let contents = self.outcomes.iter().map(|outcome| {
            let (name, title) = (outcome.test.name, escaped(outcome.test.title));
            format!("<li>{} <a href=\"#{name}\">{title}</a>\n", badge(outcome.passes()))
        });
        let changes = self.changes.iter().map(|change| format!(", <code>{}</code>", escaped(change)));
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{summary}</title>\n<style>\n{style}</style>\n<h1>{summary}</h1>\n\
             <p>Throng {VERSION}, seed {seed}{changes}.</p>\n<p class=\"caveats\">{caveats}</p>\n\
             <ul>\n{contents}</ul>\n{sections}</html>\n",
            summary = escaped(&self.summary()),
            style = include_str!("report.css"),
            seed = self.seed,
            changes = String::from_iter(changes),
            caveats = escaped(&CAVEATS.join(" ")),
            contents = String::from_iter(contents),
            sections = String::from_iter(self.outcomes.iter().map(Outcome::as_html)),
        )
    }
}
