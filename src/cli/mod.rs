//! The command line. `docs/command-line.md` describes it.

#[cfg(feature = "graphics")]
mod attach;
mod compare;
mod export;
mod inspect;
mod list;
mod measure;
mod options;
mod path;
mod progress;
mod ranks;
#[cfg(feature = "graphics")]
mod render;
mod resume;
mod run;
mod serve;
mod summary;
mod validate;
mod variants;
#[cfg(feature = "graphics")]
mod window;

#[cfg(all(test, feature = "graphics"))]
pub(crate) use run::json_of_run;

use crate::InputError;
use crate::Registry;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use options::{LookOptions, ScenarioOptions};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// A real-time 3D crowd testbed. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "throng", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// A scenario, a world (.wkt, .map, .dxf, .xml, .gltf, .glb), a recording, trajectories or a built-in's name [default: the demo]
    file: Option<PathBuf>,
    #[command(flatten)]
    looks: LookOptions,
    #[command(flatten)]
    options: ScenarioOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate with no window
    Run(run::Arguments),
    /// Run as the action server for client processes, in real time or in lock step
    Serve(serve::Arguments),
    /// Watch a run that is served elsewhere, by one process or a cluster
    #[cfg(feature = "graphics")]
    Attach(attach::Arguments),
    /// Run with several values and seeds, and give a table, CSV and plots
    Compare(compare::Arguments),
    /// Draw a picture or a film of a scenario, a recording or trajectories
    #[cfg(feature = "graphics")]
    Render(render::Arguments),
    /// Measure flows, densities, speeds and steering in a recording, trajectories or a run
    Measure(measure::Arguments),
    /// Write a recording or trajectories in another format
    Export(export::Arguments),
    /// Hold a controller against RiMEA's tests and laboratory crowds, and write a report
    Validate(validate::Arguments),
    /// Say what Throng reads in a file, or why it cannot
    Inspect(inspect::Arguments),
    /// Find the shortest path between two points, or solve a Moving AI benchmark
    Path(path::Arguments),
    /// List the built-in scenarios, controllers, pathfinders and all else that has a name
    List(list::Arguments),
}

/// Runs the `throng` command on this process's arguments, with what `registry` holds.
///
/// The exit code is 2 for bad input, 3 for a failed validation, 130 after Ctrl+C, and 1 for any other failure.
pub fn main(registry: Registry) -> ExitCode {
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let is_misplaced = matches.args_present();
    let result = match arguments.command {
        Some(_) if is_misplaced => {
            Err(InputError::new("arguments", "the command must come first, as in `throng run office --seed 3`").into())
        }
        Some(Command::Run(arguments)) => run::main(&arguments, registry),
        Some(Command::Serve(arguments)) => serve::main(&arguments, registry),
        #[cfg(feature = "graphics")]
        Some(Command::Attach(arguments)) => attach::main(&arguments, registry),
        Some(Command::Compare(arguments)) => compare::main(&arguments, registry),
        #[cfg(feature = "graphics")]
        Some(Command::Render(arguments)) => render::main(&arguments, registry),
        Some(Command::Measure(arguments)) => measure::main(&arguments, registry),
        Some(Command::Export(arguments)) => export::main(&arguments, registry),
        Some(Command::Validate(arguments)) => validate::main(&arguments, registry),
        Some(Command::Inspect(arguments)) => inspect::main(&arguments, registry),
        Some(Command::Path(arguments)) => path::main(&arguments, registry),
        Some(Command::List(arguments)) => list::main(&arguments, &registry),
        #[cfg(feature = "graphics")]
        None => window::main(&arguments, registry),
        #[cfg(not(feature = "graphics"))]
        None => Err(anyhow::anyhow!("this build has no window; try `throng run`, or build with the default features")),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<crate::export::Cancelled>() => {
            eprintln!("Stopped. A recording keeps what it has, and other files are as they were.");
            ExitCode::from(progress::INTERRUPTED)
        }
        Err(error) if error.is::<run::Stopped>() => {
            eprintln!("{error}");
            ExitCode::from(progress::INTERRUPTED)
        }
        Err(error) if error.is::<validate::Failed>() => ExitCode::from(3),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(if error.is::<InputError>() { 2 } else { 1 })
        }
    }
}

/// Prints a result. A reader that stops early, such as `head`, is no failure.
fn print(result: impl std::fmt::Display) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{result}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// "1 person", "2 people".
fn people(count: u64) -> String {
    format!("{count} {}", if count == 1 { "person" } else { "people" })
}
