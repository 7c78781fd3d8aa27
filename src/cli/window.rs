//! `throng [FILE]`: opens the window, or draws to a file where there is no display.

use super::options::open_and_warn;
use super::progress::Bar;
use super::render::{subject, usual_film};
use super::{Arguments, print};
use crate::Registry;
use crate::editor::Opening;
use crate::scenario::built_in::BUILT_IN;
use std::path::Path;

pub(super) fn main(arguments: &Arguments, registry: Registry) -> anyhow::Result<()> {
    let file = arguments.file.as_deref().unwrap_or(Path::new(BUILT_IN[0].name));
    let Arguments { options, looks, .. } = arguments;
    if let Ok(event_loop) = winit::event_loop::EventLoop::with_user_event().build() {
        let loader = options.loader(registry, looks.settings())?;
        let opening = Opening::Changed(file.into(), loader.clone().into(), looks.avatar.clone());
        return crate::ui::run(event_loop, loader, opening);
    }
    let scenario = open_and_warn(&options.loader(registry, looks.settings())?, file)?;
    let (name, picture) = (scenario.name().to_owned(), format!("throng-{}.png", scenario.name()));
    usual_film().still(&[subject(scenario, looks, None)?], picture.as_ref(), false, &Bar::new()?)?;
    print(format!("There is no display to open a window on, so Throng drew `{name}` to {picture}."))
}
