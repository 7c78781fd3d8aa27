//! The wire between the ranks of an MPI job, and the watch that ends a job in which one has fallen silent.

use super::peers::{Peers, Wire};
use ::mpi::environment::Universe;
use ::mpi::point_to_point::MatchedReceiveVec;
use ::mpi::topology::SimpleCommunicator;
use ::mpi::traits::{Communicator, Destination, Source};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The watch counts its own ticks and not the clock's, so that a job which was suspended is not taken for hung.
const TICK: Duration = Duration::from_millis(250);
/// A rank polls for this long without a pause, as most letters are about to come. It then naps for a share of what it
/// has waited. To yield in place of that would give a whole time slice to any busy program on the machine.
const EAGER: Duration = Duration::from_micros(200);
const NAP_SHARE: u32 = 32;
const LONGEST_NAP: Duration = Duration::from_millis(1);
/// MPI counts bytes in 31 bits, so a longer letter goes in pieces. The last is shorter than this.
const PIECE: usize = 1 << 30;

/// MPI lasts for as long as this does.
pub(crate) struct Job {
    pub peers: Peers,
    _universe: Universe,
}

struct Mpi {
    rank: usize,
    /// Counts the waits, so that the watch tells one from the next.
    waits: AtomicU64,
    /// One more than the rank that is waited for, or 0.
    awaited: AtomicU64,
}

impl Job {
    /// A rank that waits for another for longer than `patience` ends the job, and so does one that panics.
    pub fn join(patience: Duration) -> anyhow::Result<Self> {
        // Steps run on whichever thread of the pool takes them.
        let needed = ::mpi::Threading::Serialized;
        let started = ::mpi::initialize_with_threading(needed).filter(|(_, threading)| *threading >= needed);
        let (universe, _) = started.ok_or_else(|| anyhow::anyhow!("MPI does not start with MPI_THREAD_SERIALIZED"))?;
        let (rank, ranks) = (universe.world().rank() as usize, universe.world().size() as usize);
        let wire = Arc::new(Mpi { rank, waits: 0.into(), awaited: 0.into() });
        let (watched, report) = (wire.clone(), std::panic::take_hook());
        std::thread::spawn(move || watched.watch(patience));
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            end_the_job(&format!("rank {rank} has failed"));
        }));
        Ok(Self { peers: Peers::new(wire, rank, ranks), _universe: universe })
    }
}

/// The launcher ends all ranks when one leaves without a farewell. Another thread may be within MPI, so none is called.
fn end_the_job(cause: &str) -> ! {
    eprintln!("error: {cause}, so the job ends. --resume goes on from its last checkpoint");
    std::process::exit(1)
}

impl Mpi {
    fn watch(&self, patience: Duration) {
        let (mut last, mut waited) = (0, Duration::ZERO);
        loop {
            std::thread::sleep(TICK);
            let (wait, awaited) = (self.waits.load(Relaxed), self.awaited.load(Relaxed));
            waited =
                if awaited > 0 && std::mem::replace(&mut last, wait) == wait { waited + TICK } else { Duration::ZERO };
            if waited >= patience {
                let (seconds, silent, own) = (patience.as_secs_f64(), awaited - 1, self.rank);
                end_the_job(&format!("rank {silent} has not answered rank {own} for {seconds} s (--rank-timeout)"));
            }
        }
    }

    /// Polls in place of blocking, which in Open MPI would keep a core busy while a served run is idle.
    fn wait_for<T>(&self, rank: usize, mut poll: impl FnMut() -> Option<T>) -> T {
        self.waits.fetch_add(1, Relaxed);
        self.awaited.store(rank as u64 + 1, Relaxed);
        let start = Instant::now();
        loop {
            match poll() {
                Some(result) => {
                    self.awaited.store(0, Relaxed);
                    return result;
                }
                None if start.elapsed() < EAGER => std::hint::spin_loop(),
                None => std::thread::sleep((start.elapsed() / NAP_SHARE).min(LONGEST_NAP)),
            }
        }
    }

    fn receive(&self, world: &SimpleCommunicator, from: usize) -> Vec<u8> {
        let sender = world.process_at_rank(from as i32);
        let piece = || self.wait_for(from, || Some(sender.immediate_matched_probe()?.matched_receive_vec::<u8>().0));
        let (mut letter, mut pieces) = (piece(), 1);
        while letter.len() == pieces * PIECE {
            letter.extend(piece());
            pieces += 1;
        }
        letter
    }
}

impl Wire for Mpi {
    fn trade(&self, letters: &[&[u8]]) -> Vec<Vec<u8>> {
        let world = SimpleCommunicator::world();
        ::mpi::request::scope(|scope| {
            let mut sends = Vec::new();
            for (to, letter) in letters.iter().enumerate().filter(|&(to, _)| to != self.rank) {
                for start in (0..=letter.len()).step_by(PIECE) {
                    let piece = &letter[start..letter.len().min(start + PIECE)];
                    sends.push((to, Some(world.process_at_rank(to as i32).immediate_send(scope, piece))));
                }
            }
            let receive = |from| if from == self.rank { Vec::new() } else { self.receive(&world, from) };
            let answers = (0..letters.len()).map(receive).collect();
            for (to, mut send) in sends {
                self.wait_for(to, || {
                    send = send.take().and_then(|request| request.test().err());
                    send.is_none().then_some(())
                });
            }
            answers
        })
    }
}
