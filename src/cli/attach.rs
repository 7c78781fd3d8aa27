//! `throng attach`: the window as a client.

use super::serve::Token;
use crate::Registry;
use crate::editor::Opening;
use crate::net::{Link, USUAL_ADDRESS};
use crate::scenario::ScenarioLoader;
use anyhow::anyhow;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Where `throng serve` or `throng run --listen` listens: HOST:PORT, a host or a port
    #[arg(default_value = USUAL_ADDRESS)]
    address: String,
    #[command(flatten)]
    token: Token,
    /// The most people in a frame, of about 40 bytes each. Those in view come first, and the rest are thinned
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = clap::value_parser!(u64).range(1..=2_000_000))]
    people: u64,
}

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let link = Link::connect(&arguments.address, arguments.token.text(), arguments.people)?;
    let event_loop = winit::event_loop::EventLoop::with_user_event().build();
    let event_loop =
        event_loop.map_err(|_| anyhow!("the server answers, but there is no display to open a window on"))?;
    crate::ui::run(event_loop, ScenarioLoader::new().registry(registry), Opening::Attached(link.into()))
}
