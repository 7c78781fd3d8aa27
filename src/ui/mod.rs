//! The window. It reads snapshots and revisions, sends commands and edits, and waits for nothing.

mod app;
mod bars;
mod desk;
mod dialogs;
mod display;
mod files;
mod form;
mod layout;
mod notices;
mod painter;
mod panels;
mod preferences;
#[cfg(test)]
mod tests;
mod theme;
mod tools;
mod tuner;
mod viewport;
mod window;

pub(crate) use window::run;
