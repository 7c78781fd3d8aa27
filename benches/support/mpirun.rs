//! Starts ranks on this machine, for benchmarks and tests.

use std::process::Command;

/// Takes a program and its arguments. Open MPI listens on every interface, so it gets a network namespace that has only
/// loopback. The process is `mpirun` itself.
pub fn mpirun(ranks: usize) -> Command {
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "-", "mpirun"]);
    command.args(["--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", &ranks.to_string()]);
    command
}
