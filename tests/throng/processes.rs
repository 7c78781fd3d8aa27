//! Programs that run beside a test.

use crate::support::Folder;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_throng")).with_file_name("examples").join(name)
}

/// `command`, as an argument of `launcher`.
pub fn launched_by(mut launcher: Command, command: &Command) -> Command {
    launcher.arg(command.get_program()).args(command.get_args());
    command.get_current_dir().into_iter().for_each(|folder| _ = launcher.current_dir(folder));
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => launcher.env(name, value),
            None => launcher.env_remove(name),
        };
    }
    launcher
}

#[cfg(feature = "mpi")]
#[path = "../../benches/support/mpirun.rs"]
mod mpirun;

#[cfg(feature = "mpi")]
impl Folder {
    pub fn on_ranks(&self, ranks: usize, arguments: &str) -> Command {
        launched_by(mpirun::mpirun(ranks), &self.command(arguments))
    }
}

/// A run that listens.
pub struct Server {
    pub address: String,
    process: Running,
    /// Whether it has a network of its own, as ranks do.
    is_apart: bool,
    said: Receiver<String>,
    pub folder: Folder,
}

impl Server {
    pub fn start(mut command: Command, folder: Folder) -> Self {
        command.current_dir(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut process, (sender, said)) = (Running(command.spawn().unwrap()), channel());
        let lines = BufReader::new(process.0.stderr.take().unwrap()).lines();
        std::thread::spawn(move || lines.map_while(Result::ok).for_each(|line| drop(sender.send(line))));
        let mut server =
            Self { address: String::new(), is_apart: command.get_program() == "unshare", process, said, folder };
        server.address = server.wait_to_hear("Listening on ").replace("Listening on ", "");
        server
    }

    pub fn wait_to_hear(&self, words: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.said.recv_timeout(PATIENCE).ok()).inspect(|line| println!("{line}"));
        lines.find(|line| line.contains(words)).unwrap_or_else(|| panic!("the server never said {words}"))
    }

    /// A program that can reach it.
    pub fn beside(&self, program: &Path) -> Command {
        let (command, mut launcher) = (self.folder.command_of(program, ""), Command::new("nsenter"));
        launcher.args(["--user", "--net", "--preserve-credentials", "--target", &self.process.0.id().to_string()]);
        if self.is_apart { launched_by(launcher, &command) } else { command }
    }

    #[cfg(unix)]
    pub fn interrupt(&self) {
        let id = self.process.0.id().to_string();
        // Given to `mpirun`, it would leave the ranks only a second.
        let (program, whom) = if self.is_apart { ("pkill", vec!["-P", &id]) } else { ("kill", vec![&*id]) };
        assert!(Command::new(program).arg("-INT").args(whom).status().unwrap().success());
    }

    /// What it prints with `--json`, once it has ended well.
    pub fn result(mut self) -> serde_json::Value {
        wait_for("the run to end", || self.process.0.try_wait().unwrap().is_some());
        assert!(self.process.0.wait().unwrap().success(), "{:?}", Vec::from_iter(self.said.try_iter()));
        serde_json::from_reader(self.process.0.stdout.take().unwrap()).unwrap()
    }
}
