//! Finds the best straight cut through some agents, from a histogram of them along each direction.

use crate::sim::Random;
use crate::sim::geometry::Bounds;
use crate::sim::partition::Division;
use crate::sim::partition::fitness::loads;
use glam::{UVec4, Vec2};

const BINS_IN_REACH: f32 = 8.0;
const MOST_BINS: f32 = 1024.0;
/// The least that a region may hold, in times the mean.
const LEAST_LOAD: f32 = 0.25;
/// What each agent beyond a limit of load counts, in times all weights together. It outweighs any gain.
const PENALTY: f32 = 100.0;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub position: Vec2,
    pub index: u32,
    pub was: u8,
    pub region: u8,
    /// Whether a cut above has made it a border agent, so that another costs nothing more.
    pub is_border: bool,
}

impl Member {
    pub fn new(index: u32, position: Vec2, was: u8) -> Self {
        Self { position, index, was, region: was, is_border: false }
    }
}

/// Its low side is where `normal · point < offset`.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub normal: Vec2,
    pub offset: f32,
}

impl Cut {
    /// Puts those on the low side first, and returns both sides.
    pub fn part(self, members: &mut [Member], reach: f32) -> [&mut [Member]; 2] {
        let mut low = 0;
        for next in 0..members.len() {
            let height = self.normal.dot(members[next].position) - self.offset;
            members[next].is_border |= height.abs() <= reach;
            members.swap(low, next);
            low += usize::from(height < 0.0);
        }
        members.split_at_mut(low).into()
    }
}

/// A set of regions, with a bit for each.
pub(super) type Regions = u64;

pub(super) struct Cutter {
    /// The area of interest, in metres.
    pub reach: f32,
    pub random: Random,
    border_weight: f32,
    balance_weight: f32,
    pub migration_weight: f32,
    /// Of each region, before the update.
    loads: Vec<f32>,
    mean_load: f32,
    /// In times the mean.
    max_load: f32,
    /// Running totals of everyone, of those not yet at a border, and of those who were on the low and the high side.
    bins: Vec<UVec4>,
}

impl Cutter {
    /// For a `share` of the crowd.
    pub fn new(division: &mut Division<'_>, share: f32, max_load: f32, migration_weight: f32) -> Self {
        Self {
            reach: division.fitness.area_of_interest,
            random: division.random.fork(),
            border_weight: division.fitness.border_weight as f32,
            balance_weight: division.fitness.balance_weight as f32,
            loads: loads(division.regions, division.count()).into_iter().map(|load| load as f32 * share).collect(),
            mean_load: division.ids.len() as f32 * share / division.count() as f32,
            migration_weight,
            max_load,
            bins: Vec::new(),
        }
    }

    /// The best along any of the `normals`, between these sets of regions. Of equal ones, the nearest to `last`.
    pub fn best(&mut self, members: &[Member], sides: [Regions; 2], normals: &[Vec2], last: Cut) -> Cut {
        let corners = Bounds::of(members.iter().map(|member| member.position)).corners();
        let counts = sides.map(|side| side.count_ones() as f32);
        let (everyone, elsewhere) = (members.len() as f32, self.squares_apart_from(sides));
        let mut best = (f32::INFINITY, last);
        for &normal in normals.iter().filter(|_| !members.is_empty()) {
            let heights = corners.map(|corner| normal.dot(corner));
            let [low, high] = [f32::min, f32::max].map(|pick| heights.into_iter().fold(heights[0], pick));
            let width = (self.reach / BINS_IN_REACH).max((high - low) / MOST_BINS);
            // The last cut lies on the edge of a bin, so that it can stay.
            let start = last.offset + (((low - last.offset) / width).floor() - 1.0) * width;
            self.count(members, sides, normal / width, start / width, ((high - start) / width) as usize + 2);
            let (span, end) = (((self.reach / width).round() as usize).max(1), self.bins.len() - 1);
            for (edge, below) in self.bins.iter().enumerate() {
                let near = self.bins[(edge + span).min(end)].y - self.bins[edge.saturating_sub(span)].y;
                let border = near as f32 * self.reach / (span as f32 * width);
                let migrations = (self.bins[end].z - below.z + below.w) as f32;
                let shares = [(below.x as f32, counts[0]), (everyone - below.x as f32, counts[1])];
                let offset = start + edge as f32 * width;
                let cost = self.cost(border, elsewhere, shares.into_iter())
                    + self.migration_weight * migrations
                    + 1e-4 * (offset - last.offset).abs() / width;
                if cost < best.0 {
                    best = (cost, Cut { normal, offset });
                }
            }
        }
        best.1
    }

    /// The fitness of a branch with these `regions`, whose members have been given theirs, and their migrations.
    pub fn appraise(&self, members: &[Member], regions: Regions) -> (f32, f32) {
        let mut loads = vec![0.0; self.loads.len()];
        members.iter().for_each(|member| loads[usize::from(member.region)] += 1.0);
        let border = members.iter().filter(|member| member.is_border).count() as f32;
        let shares = each(regions).map(|region| (loads[region], 1.0));
        let migrations = members.iter().filter(|member| member.region != member.was).count() as f32;
        (self.cost(border, self.squares(!regions, self.mean_load), shares), migrations)
    }

    /// Each share is some agents, and the number of regions that will have them. `elsewhere` is the sum of the
    /// squared deviations of load that they have no part in.
    #[inline]
    fn cost(&self, border: f32, elsewhere: f32, shares: impl Iterator<Item = (f32, f32)>) -> f32 {
        let (squares, excess) = shares.fold((elsewhere, 0.0), |(squares, excess), (load, regions)| {
            let fair = regions * self.mean_load;
            let beyond = (load - self.max_load * fair).max(LEAST_LOAD * fair - load).max(0.0);
            (squares + (load - fair).powi(2) / regions, excess + beyond)
        });
        self.border_weight * border
            + self.balance_weight * (squares / self.loads.len() as f32).sqrt()
            + PENALTY * (self.border_weight + self.balance_weight + self.migration_weight) * excess
    }

    fn squares(&self, regions: Regions, about: f32) -> f32 {
        each(regions).filter_map(|region| self.loads.get(region)).map(|load| (load - about).powi(2)).sum()
    }

    /// What a cut between two sides cannot change: the deviations of other regions, and those within each side.
    fn squares_apart_from(&self, sides: [Regions; 2]) -> f32 {
        let mean = |side: Regions| each(side).map(|region| self.loads[region]).sum::<f32>() / side.count_ones() as f32;
        let within: f32 = sides.into_iter().map(|side| self.squares(side, mean(side))).sum();
        within + self.squares(!(sides[0] | sides[1]), self.mean_load)
    }

    /// A member's bin is `scale · position - shift`. Each entry then holds the totals below that bin.
    fn count(&mut self, members: &[Member], [low, high]: [Regions; 2], scale: Vec2, shift: f32, bins: usize) {
        self.bins.clear();
        self.bins.resize(bins + 1, UVec4::ZERO);
        for &Member { position, was, is_border, .. } in members {
            let bin = ((scale.dot(position) - shift) as u32 as usize).min(bins - 1);
            self.bins[bin + 1] += UVec4::new(1, (!is_border).into(), (low >> was & 1) as u32, (high >> was & 1) as u32);
        }
        (1..=bins).for_each(|bin| self.bins[bin] = self.bins[bin] + self.bins[bin - 1]);
    }
}

pub(super) fn each(regions: Regions) -> impl Iterator<Item = usize> {
    (0..Regions::BITS as usize).filter(move |region| regions >> region & 1 == 1)
}
