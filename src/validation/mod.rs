//! The suite of `throng validate`. Each test runs scenarios from `assets/validation`, and is judged by positions alone.

mod findings;
mod lab;
mod laboratory;
mod paths;
pub(crate) mod report;
mod rimea;
mod steering;

pub(crate) use findings::Outcome;
pub(crate) use lab::Lab;

use findings::Findings;

/// What the report says of itself.
pub(crate) const CAVEATS: [&str; 3] = [
    "The RiMEA definitions are second-hand: they come from public reproductions, and not from the guideline.",
    "RiMEA's stair tests are not covered, as Throng has no stairs.",
    "This is no certificate, and does not make a controller fit for decisions about safety.",
];

pub(crate) struct Test {
    pub name: &'static str,
    pub title: &'static str,
    /// What is run, and where its limits come from.
    pub method: &'static str,
    run: fn(&mut Lab<'_>) -> anyhow::Result<Findings>,
}

pub(crate) fn suite() -> impl Iterator<Item = &'static Test> {
    rimea::TESTS.iter().chain(&laboratory::TESTS).chain(&steering::TESTS)
}

macro_rules! scenario {
    ($name:literal) => {
        include_str!(concat!("../../assets/validation/", $name, ".toml"))
    };
}
use scenario;
