//! The other ranks of a run, and the few ways in which they all speak at once.
//!
//! Every rank must make the same calls in the same order. A process that runs alone has no peers, and each call then
//! hands back what it was given.

use crate::panics::lock;
use cpu_time::ProcessTime;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Carries bytes between ranks.
pub(crate) trait Wire: Send + Sync {
    /// Sends every other rank its letter, and waits for one from each. That in a rank's own place counts for nothing.
    fn trade(&self, letters: &[&[u8]]) -> Vec<Vec<u8>>;
}

pub(crate) trait Portable: Serialize + DeserializeOwned {}
impl<T: Serialize + DeserializeOwned> Portable for T {}

/// What has been spent on the wire.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Postage {
    pub bytes: u64,
    pub rounds: u64,
    pub waiting: Duration,
    /// The processor time that went into waiting.
    pub spinning: Duration,
}

#[derive(Clone, Default)]
pub(crate) struct Peers {
    wire: Option<Arc<dyn Wire>>,
    rank: usize,
    others: usize,
    postage: Arc<Mutex<Postage>>,
}

impl Peers {
    #[cfg_attr(not(feature = "mpi"), expect(dead_code, reason = "only MPI has a wire"))]
    pub fn new(wire: Arc<dyn Wire>, rank: usize, ranks: usize) -> Self {
        Self { wire: (ranks > 1).then_some(wire), rank, others: ranks - 1, ..Self::default() }
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn ranks(&self) -> usize {
        self.others + 1
    }

    pub fn are_any(&self) -> bool {
        self.others > 0
    }

    /// The first rank tells the others what to do, and alone reads and writes results.
    pub fn is_first(&self) -> bool {
        self.rank == 0
    }

    /// That since the last call.
    pub fn take_postage(&self) -> Postage {
        std::mem::take(&mut lock(&self.postage))
    }

    /// Sends one letter to each rank, and returns one from each.
    pub fn trade<T: Portable>(&self, mut letters: Vec<T>) -> Vec<T> {
        let encode = |(to, letter)| if to == self.rank { Vec::new() } else { encode(letter) };
        let bytes = Vec::from_iter(letters.iter().enumerate().map(encode));
        self.opened(self.post(|to| &bytes[to]), letters.swap_remove(self.rank))
    }

    /// That of every rank.
    pub fn gather<T: Portable>(&self, own: T) -> Vec<T> {
        if !self.are_any() {
            return vec![own];
        }
        let bytes = encode(&own);
        self.opened(self.post(|_| &bytes), own)
    }

    /// The same, but only the first rank gets any.
    pub fn collect<T: Portable>(&self, own: T) -> Vec<T> {
        if self.is_first() {
            return self.opened(self.post(|_| &[]), own);
        }
        let bytes = encode(&own);
        self.post(|to| if to == 0 { &bytes } else { &[] });
        Vec::new()
    }

    /// The first rank calls this, while the others [`Self::listen`].
    pub fn announce(&self, news: &impl Serialize) {
        if self.are_any() {
            let bytes = encode(news);
            self.post(|_| &bytes);
        }
    }

    pub fn listen<T: Portable>(&self) -> T {
        decode(&self.post(|_| &[])[0])
    }

    /// The items of all ranks.
    pub fn pool<T: Portable>(&self, own: Vec<T>) -> Vec<T> {
        if self.are_any() { self.gather(own).into_iter().flatten().collect() } else { own }
    }

    pub fn any(&self, own: bool) -> bool {
        if self.are_any() { self.gather(own).contains(&true) } else { own }
    }

    pub fn max(&self, own: f32) -> f32 {
        self.gather(own).into_iter().fold(own, f32::max)
    }

    pub fn sum<const N: usize>(&self, own: [u64; N]) -> [u64; N] {
        let sums = self.sums(own.into());
        std::array::from_fn(|place| sums[place])
    }

    /// Place by place, and wrapping.
    pub fn sums(&self, own: Vec<u64>) -> Vec<u64> {
        let add = |sums: Vec<u64>, more: Vec<u64>| sums.iter().zip(more).map(|(a, b)| a.wrapping_add(b)).collect();
        self.gather(own).into_iter().reduce(add).unwrap_or_default()
    }

    /// For work in which agents take things in turn, so that each one's choice hangs on all before it.
    ///
    /// An `attempt` serves this rank's agents, given what those of the others have taken, in order. Beside its result it
    /// returns the takes that another rank might feel. Attempts are repeated until none changes. The first in turn is
    /// right at once, and so by induction all are in the end: the result is that of one process.
    pub fn first_come<R, T: Portable + Ord + Copy>(&self, mut attempt: impl FnMut(&[T]) -> (R, Vec<T>)) -> (R, Vec<T>) {
        let mut known = vec![Vec::new(); self.ranks()];
        loop {
            let others = known.iter().enumerate().filter(|&(rank, _)| rank != self.rank);
            let mut foreign = Vec::from_iter(others.flat_map(|(_, takes)| takes).copied());
            foreign.sort_unstable();
            let (result, takes) = attempt(&foreign);
            if std::mem::replace(&mut known, self.gather(takes)) == known {
                return (result, foreign);
            }
        }
    }

    fn post<'a>(&self, letter_to: impl Fn(usize) -> &'a [u8]) -> Vec<Vec<u8>> {
        let Some(wire) = &self.wire else { return vec![Vec::new()] };
        let letters = Vec::from_iter((0..self.ranks()).map(|to| if to == self.rank { &[] } else { letter_to(to) }));
        let (start, processor) = (Instant::now(), ProcessTime::now());
        let answers = wire.trade(&letters);
        let mut postage = lock(&self.postage);
        postage.bytes += letters.iter().map(|letter| letter.len() as u64).sum::<u64>();
        postage.rounds += 1;
        postage.waiting += start.elapsed();
        postage.spinning += processor.elapsed();
        answers
    }

    fn opened<T: Portable>(&self, letters: Vec<Vec<u8>>, own: T) -> Vec<T> {
        let others = letters.into_iter().enumerate().filter(|&(from, _)| from != self.rank);
        let mut all = Vec::from_iter(others.map(|(_, bytes)| decode(&bytes)));
        all.insert(self.rank, own);
        all
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("letters are plain data")
}

fn decode<T: Portable>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("all ranks run the same program, in step")
}
