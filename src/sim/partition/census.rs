//! Partitioning a crowd that no rank has whole.
//!
//! Each rank counts its people by squares, of a size that keeps their number within a limit however large the crowd.
//! The first rank sums the counts, and gives the method stand-ins at the squares' centres of mass, each for equally
//! many people. Everyone in a square then goes where its stand-ins do.

use super::shape::Shape;
use super::{Fitness, Headcount, Partition, Partitioning, Standing, kmeans};
use crate::sim::cluster::Peers;
use crate::sim::columns::{Columns, Motion};
use crate::sim::geometry::Bounds;
use crate::sim::server::Presence;
use crate::sim::simulation::Clock;
use glam::{IVec2, Vec2, Vec4, Vec4Swizzles};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::time::Duration;

/// The limit on the squares with anyone in them is the greater of these.
const MOST_SQUARES: usize = 2048;
const SQUARES_PER_REGION: usize = 128;
const STAND_INS_PER_SQUARE: u64 = 2;
const SMALLEST_SIDE: f32 = 1.0; // m

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Count {
    people: u32,
    /// Sums; the former from the square's corner, so as to keep its digits.
    positions: Vec2,
    velocities: Vec2,
}

/// Which region each square belongs to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Districts {
    /// Of a square, in metres.
    side: f32,
    regions: HashMap<IVec2, u8>,
    /// Of the regions, for where nobody was.
    centres: Vec<Vec2>,
}

#[derive(Serialize, Deserialize)]
enum Ruling {
    CountAgain { side: f32 },
    Done(Districts),
}

/// A partition on one rank. Only the first runs the method.
pub(crate) struct Census {
    pub partition: Partition,
    pub districts: Districts,
    /// What the method took last.
    time: Duration,
}

#[inline]
fn square_of(position: Vec2, side: f32) -> IVec2 {
    (position * side.recip()).floor().as_ivec2()
}

fn bounds_of(square: IVec2, side: f32) -> Bounds {
    Bounds { min: square.as_vec2() * side, max: (square + 1).as_vec2() * side }
}

/// Neighbours in the columns mostly share a square, so whole runs of them need only one look-up.
fn runs(motions: &[Motion], side: f32) -> impl Iterator<Item = (IVec2, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, square) = (end, square_of(motions.get(end)?.position, side));
        let Bounds { min, max } = bounds_of(square, side);
        end += 1 + motions[start + 1..]
            .iter()
            .take_while(|it| (it.position.cmpge(min) & it.position.cmplt(max)).all())
            .count();
        Some((square, start..end))
    })
}

impl Districts {
    pub fn region_at(&self, position: Vec2) -> u8 {
        let known = self.regions.get(&square_of(position, self.side)).copied();
        known.unwrap_or_else(|| kmeans::nearest(&self.centres, position))
    }

    /// The squares of other regions within `reach` of one.
    fn foreign_ground(&self, square: IVec2, region: u8, reach: f32) -> Vec<Bounds> {
        /// An area of interest that spans more squares is cut short.
        const MOST_RINGS: i32 = 4;
        let rings = ((reach / self.side).ceil() as i32).min(MOST_RINGS);
        let around = (-rings..=rings).flat_map(|y| (-rings..=rings).map(move |x| square + IVec2::new(x, y)));
        let foreign = around.filter(|other| self.regions.get(other).is_some_and(|&it| it != region));
        foreign.map(|square| bounds_of(square, self.side)).collect()
    }
}

impl Census {
    pub fn new(partitioning: &Partitioning, ground: Bounds) -> Self {
        let side = (ground.size().element_product() / MOST_SQUARES as f32).sqrt().max(SMALLEST_SIDE);
        Self {
            partition: Partition::new(&partitioning.method, partitioning.regions),
            districts: Districts { side: side.log2().ceil().exp2(), ..Districts::default() },
            time: Duration::ZERO,
        }
    }

    /// How many intervals may pass between two censuses: counts in wide squares change slowly.
    pub fn coarseness(&self) -> f64 {
        /// Metres.
        const FINE: f32 = 8.0;
        f64::from(self.districts.side / FINE).max(1.0)
    }

    /// Draws the districts anew, for the `people` of all ranks, which come in some slices.
    pub fn take(
        &mut self,
        peers: &Peers,
        people: &[&[Motion]],
        (partitioning, ground): (&Partitioning, Bounds),
        clock: Clock,
    ) {
        let mut side = self.districts.side;
        loop {
            let counts = peers.collect(count(people, side));
            let ruling = peers.is_first().then(|| self.rule(counts, side, (partitioning, ground), clock));
            match ruling.inspect(|ruling| peers.announce(ruling)).unwrap_or_else(|| peers.listen()) {
                Ruling::CountAgain { side: better } => side = better,
                Ruling::Done(districts) => return self.districts = districts,
            }
        }
    }

    fn rule(
        &mut self,
        counts: Vec<Vec<(IVec2, Count)>>,
        side: f32,
        (partitioning, ground): (&Partitioning, Bounds),
        Clock { seed, step, .. }: Clock,
    ) -> Ruling {
        let mut squares = BTreeMap::<[i32; 2], Count>::new();
        for (square, count) in counts.into_iter().flatten() {
            let sum = squares.entry(square.into()).or_default();
            sum.people += count.people;
            (sum.positions, sum.velocities) = (sum.positions + count.positions, sum.velocities + count.velocities);
        }
        // Halving the side makes at most four times as many, so it never has to be doubled again at once.
        let most = MOST_SQUARES.max(SQUARES_PER_REGION * partitioning.regions);
        match squares.len() {
            0 => {
                self.partition.clear();
                return Ruling::Done(self.districts.clone());
            }
            many if many > most => return Ruling::CountAgain { side: 2.0 * side },
            few if 5 * few < most && side > SMALLEST_SIDE => return Ruling::CountAgain { side: 0.5 * side },
            _ => {}
        }
        let centre =
            |square: [i32; 2], it: &Count| IVec2::from(square).as_vec2() * side + it.positions / it.people as f32;
        let interval = (partitioning.interval * self.coarseness()) as f32;
        let everyone: u64 = squares.values().map(|count| u64::from(count.people)).sum();
        let (stand_ins, mut so_far) = (everyone.min(STAND_INS_PER_SQUARE * squares.len() as u64), 0);
        let (mut positions, mut strides, mut before) = (Vec::new(), Vec::new(), Vec::new());
        for (&square, count) in &squares {
            so_far += u64::from(count.people);
            let (end, at) = ((so_far * stand_ins / everyone) as usize, centre(square, count));
            positions.resize(end, at);
            strides.resize(end, count.velocities * (interval / count.people as f32));
            before.resize(end, self.districts.regions.get(&square_of(at, self.districts.side)).copied());
        }
        let ids = Vec::from_iter(1..=positions.len() as u32);
        // Stand-ins are a square apart, and a border must still pass near some.
        let fitness =
            Fitness { area_of_interest: partitioning.fitness.area_of_interest.max(side), ..partitioning.fitness };
        let crowd = Headcount { ids: &ids, positions: &positions, ground, seed, step };
        self.time = self.partition.divide(crowd, &before, &strides, fitness);

        let placed = positions.iter().zip(&self.partition.standings);
        let placed = RTree::bulk_load(placed.map(|(at, it)| GeomWithData::new(at.to_array(), it.region)).collect());
        let region = |(&square, count): (&[i32; 2], &Count)| {
            Some((square.into(), placed.nearest_neighbor(centre(square, count).into())?.data))
        };
        let regions: HashMap<IVec2, u8> = squares.iter().filter_map(region).collect();
        // Thinly peopled squares have no stand-in, and belong in the picture too.
        let mut members = vec![Vec::new(); partitioning.regions];
        squares.iter().for_each(|(&square, it)| members[usize::from(regions[&square.into()])].push(centre(square, it)));
        self.partition.shapes = members.into_iter().map(Shape::hull_of).collect();
        Ruling::Done(Districts { side, regions, centres: self.partition.centres.clone() })
    }

    /// Gives the rank's own people their standings, and scores the partition by those of all.
    pub fn enforce(&mut self, peers: &Peers, agents: &mut Columns, fitness: Fitness) {
        let (districts, reach) = (&self.districts, fitness.area_of_interest);
        let (mut loads, mut border_agents, mut migrations) = (vec![0; self.partition.loads.len()], 0, 0);
        let (mut known, is_first) = (HashMap::new(), self.partition.means.updates == 0);
        for (square, slots) in runs(&agents.motions, districts.side) {
            let (region, foreign) = known.entry(square).or_insert_with(|| {
                let region = districts.region_at(agents.motions[slots.start].position);
                (region, districts.foreign_ground(square, region, reach))
            });
            let (people, mut count) = (agents.motions[slots.clone()].iter().zip(&mut agents.tickets[slots]), 0);
            for (&Motion { position, .. }, ticket) in people.filter(|(_, ticket)| ticket.presence != Presence::Foreign)
            {
                let is_border =
                    foreign.iter().any(|it| position.clamp(it.min, it.max).distance_squared(position) <= reach * reach);
                let has_migrated = !is_first & (ticket.standing.region != *region);
                ticket.standing = Standing { region: *region, is_border, has_migrated };
                (border_agents, migrations) =
                    (border_agents + u64::from(is_border), migrations + u64::from(has_migrated));
                count += 1;
            }
            loads[usize::from(*region)] += count;
        }
        let sums = peers.sums([&[border_agents, migrations], &loads[..]].concat());
        if let [border_agents, migrations, loads @ ..] = &Vec::from_iter(sums.into_iter().map(|it| it as usize))[..]
            && loads.iter().any(|&load| load > 0)
        {
            self.partition.account(loads.into(), [*border_agents, *migrations], self.time, fitness);
        }
    }
}

fn count(people: &[&[Motion]], side: f32) -> Vec<(IVec2, Count)> {
    let mut counts = HashMap::<IVec2, Count>::new();
    for (square, run) in
        people.iter().flat_map(|people| runs(people, side).map(|(square, slots)| (square, &people[slots])))
    {
        let corner = bounds_of(square, side).min.extend(0.0).extend(0.0);
        let sum: Vec4 = run.iter().map(|&motion| bytemuck::cast::<_, Vec4>(motion) - corner).sum();
        let count = counts.entry(square).or_default();
        count.people += run.len() as u32;
        (count.positions, count.velocities) = (count.positions + sum.xy(), count.velocities + sum.zw());
    }
    counts.into_iter().collect()
}
