//! Many short lists in one allocation.

use super::simd::whole_part;
use std::ops::Range;

/// Numbers grouped by a key, each group in the order given.
pub(crate) struct Buckets {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Groups (key, item) pairs whose keys are below `keys`.
    pub fn new(keys: usize, pairs: &[(u32, u32)]) -> Self {
        let mut starts = vec![0; keys + 1];
        pairs.iter().for_each(|&(key, _)| starts[key as usize] += 1);
        accumulate(&mut starts);
        let mut items = vec![0; pairs.len()];
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }

    pub fn get(&self, key: usize) -> &[u32] {
        self.span(key..key + 1)
    }

    /// The items of consecutive keys.
    #[inline]
    pub fn span(&self, keys: Range<usize>) -> &[u32] {
        &self.items[self.starts[keys.start] as usize..self.starts[keys.end] as usize]
    }
}

/// The bucket from 0 to `last` that a coordinate falls in, when each is one unit wide.
#[inline(always)]
pub(crate) fn bucket_of(coordinate: f32, last: f32) -> u32 {
    // In this form each limit is one instruction, and NaN gives 0.
    let coordinate = if coordinate > 0.0 { coordinate } else { 0.0 };
    whole_part(if coordinate < last { coordinate } else { last })
}

/// Turns counts into running totals.
pub(crate) fn accumulate(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}
