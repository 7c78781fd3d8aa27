//! The whole window, used as a person uses it: by the names of its widgets, and with the mouse on the ground.

mod files;
mod journeys;
mod panels;
mod replays;
mod servers;
mod tools;
mod user;
