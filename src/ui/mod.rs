//! The window. It reads snapshots and sends commands, and never touches the simulation.

mod display;
mod events;
mod pilot;
mod playback;
mod scene_panel;
mod stage;
mod status;
mod view_menu;
mod viewport;
mod watcher;
mod window;
mod workspace;

pub(crate) use window::run;
