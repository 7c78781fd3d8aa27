//! Throng as its users meet it. These are one binary, as each takes long to link.

#[cfg(feature = "graphics")]
mod avatars;
mod cells;
mod checkpoints;
mod command_line;
mod congestion;
#[cfg(feature = "graphics")]
mod detail;
mod events;
mod export;
#[cfg(feature = "graphics")]
mod films;
mod fuzz;
mod giving_way;
mod goals;
mod groups;
mod hardship;
mod hazards;
mod judge;
mod layers;
mod library;
mod measuring;
mod paths;
mod pedestrian;
#[cfg(feature = "graphics")]
mod pictures;
mod processes;
mod ranks;
mod recordings;
mod regions;
mod samples;
mod scenario_file;
mod scripts;
mod server;
mod serving;
mod sources;
mod steering;
mod support;
mod trajectories;
mod validation;
mod walking;
#[cfg(all(feature = "graphics", target_os = "linux"))]
mod window;
mod worlds;
