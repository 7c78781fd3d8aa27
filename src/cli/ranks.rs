//! A command that `mpirun` has started on several ranks.

use super::options::number_from;
use crate::InputError;
use crate::sim::cluster::Peers;
use crate::sim::partition::MOST_REGIONS;

#[derive(clap::Args)]
#[command(next_help_heading = "Under mpirun")]
pub(super) struct RankOptions {
    /// End the job if a rank has not answered for this many seconds
    #[arg(long, value_name = "S", default_value_t = 120.0, value_parser = number_from(1.0, 1e6))]
    rank_timeout: f64,
    /// Run on its own, as one of many separate runs that a launcher has started
    #[arg(long)]
    alone: bool,
}

/// This process's part in a job. One that nothing has launched is a job of one.
pub(super) struct Ranks {
    pub peers: Peers,
    #[cfg(feature = "mpi")]
    _job: Option<crate::sim::cluster::mpi::Job>,
}

fn number_in(variable: &str) -> Option<usize> {
    std::env::var(variable).ok()?.parse().ok()
}

/// As Open MPI, MPICH and Slurm's PMIx tell it.
fn launched_ranks() -> usize {
    let by_slurm = || number_in("PMIX_RANK").and(number_in("SLURM_NTASKS"));
    number_in("OMPI_COMM_WORLD_SIZE").or_else(|| number_in("PMI_SIZE")).or_else(by_slurm).unwrap_or(1)
}

impl RankOptions {
    #[cfg(feature = "mpi")]
    pub fn join(&self) -> anyhow::Result<Ranks> {
        let patience = std::time::Duration::from_secs_f64(self.rank_timeout);
        let job =
            (!self.alone && launched_ranks() > 1).then(|| crate::sim::cluster::mpi::Job::join(patience)).transpose()?;
        Ok(Ranks { peers: job.as_ref().map(|job| job.peers.clone()).unwrap_or_default(), _job: job })
    }

    #[cfg(not(feature = "mpi"))]
    pub fn join(&self) -> anyhow::Result<Ranks> {
        let cause = "this build has no MPI, so each rank would run it all; build with `--features mpi`, or add --alone";
        match !self.alone && launched_ranks() > 1 {
            true => Err(InputError::new(format!("{} ranks", launched_ranks()), cause).into()),
            false => Ok(Ranks { peers: Peers::default() }),
        }
    }
}

impl Ranks {
    /// The threads for a rank that is not told how many, so that those of one machine share its cores.
    pub fn usual_threads(&self) -> Option<u16> {
        let neighbours = number_in("OMPI_COMM_WORLD_LOCAL_SIZE").filter(|_| self.peers.are_any())?;
        Some((std::thread::available_parallelism().ok()?.get() / neighbours).max(1) as u16)
    }

    pub fn check_count(&self) -> Result<(), InputError> {
        match self.peers.ranks() {
            ..=MOST_REGIONS => Ok(()),
            ranks => Err(InputError::new(
                format!("{ranks} ranks"),
                format!("each needs a region, and the limit is {MOST_REGIONS}; give fewer ranks more --threads"),
            )),
        }
    }

    /// Goes on only if every rank has succeeded, and with the same `fingerprint`. If not, the first rank returns the
    /// error, and the others nothing.
    pub fn agree<T>(&self, own: anyhow::Result<T>, fingerprint: impl Fn(&T) -> u128) -> anyhow::Result<Option<T>> {
        if !self.peers.are_any() {
            return own.map(Some);
        }
        let reports = self.peers.gather(own.as_ref().map(fingerprint).map_err(|error| format!("{error:#}")));
        let Some(odd) = reports.iter().position(|report| report.is_err() || *report != reports[0]) else {
            return own.map(Some);
        };
        if !self.peers.is_first() {
            return Ok(None);
        }
        own?;
        let differs = "it has another scenario or version of Throng than rank 0; do all see the same files?";
        Err(InputError::new(format!("rank {odd}"), reports[odd].as_ref().err().map_or(differs, |it| it)).into())
    }
}
