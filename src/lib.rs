//! Throng is a real-time 3D crowd testbed. This library is its engine.
//!
//! ```
//! use throng::scenario::ScenarioLoader;
//!
//! let mut simulation = ScenarioLoader::new().set("crowd.0.count", "20").open("office")?.simulation();
//! while !simulation.is_finished() {
//!     simulation.step();
//! }
//! assert_eq!(simulation.tally().remaining(), 0);
//! # Ok::<(), throng::InputError>(())
//! ```
//!
//! To try a steering model, an animation controller or a representation of your own, add it to a [`Registry`] and hand
//! that to [`cli::main`]: it then works in the window and in every command.

#[cfg_attr(not(feature = "graphics"), expect(dead_code, reason = "some is only for the window"))]
mod analysis;
pub mod anim;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, unused_imports, reason = "much is only for the renderer"))]
pub mod avatar;
pub mod cli;
#[cfg(feature = "graphics")]
mod editor;
mod export;
#[cfg(feature = "graphics")]
mod film;
mod input;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, reason = "the link is only for the window"))]
mod net;
mod panics;
#[cfg(feature = "graphics")]
mod raster;
mod record;
mod registry;
#[cfg(feature = "graphics")]
mod render;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, unused_imports, reason = "much is only for the window"))]
pub mod scenario;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, unused_imports, reason = "some is only for the window"))]
mod script;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, unused_imports, reason = "much is only for the window"))]
pub mod sim;
#[cfg(feature = "graphics")]
mod ui;
mod validation;

#[cfg(doctest)]
#[doc = include_str!("../docs/controllers.md")]
#[doc = include_str!("../docs/representations.md")]
struct ExamplesInTheManual;

pub use glam;
pub use input::InputError;
pub use registry::Registry;
