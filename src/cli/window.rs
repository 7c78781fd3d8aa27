//! `throng [FILE]`: opens the window, or draws to a file where there is no display.

use super::render::{Still, open};
use super::{Arguments, print};
use crate::Registry;
use crate::scenario::built_in::BUILT_IN;
use std::path::Path;

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let file = arguments.file.as_deref().unwrap_or(Path::new(BUILT_IN[0].name));
    let (scenario, cast) = open(file, &arguments.options, &arguments.looks, registry)?;
    if let Ok(event_loop) = winit::event_loop::EventLoop::new() {
        return crate::ui::run(event_loop, scenario, cast);
    }
    let picture = format!("throng-{}.png", scenario.name());
    Still::default().save(&scenario, &cast, picture.as_ref())?;
    print(format!("There is no display to open a window on, so Throng drew `{}` to {picture}.", scenario.name()))
}
