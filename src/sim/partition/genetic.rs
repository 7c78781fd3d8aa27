//! A genetic search for k rectangles (Lozano, Orduña and Cavero, 2007).

use super::kmeans::cheapest;
use super::{Division, Partitioner};
use crate::sim::geometry::Bounds;
use crate::sim::{Parameter, PartitionerKind, Random};
use glam::Vec2;

/// The search stops after so many generations without gain.
const PATIENCE: u32 = 2;
/// A child that leaves someone uncovered is drawn again up to this often.
const MOST_DRAWS: usize = 10;

const PARAMETERS: [Parameter; 3] = [
    Parameter::new("population", "", 2.0..=200.0, 10.0, "the chromosomes that are kept").whole(),
    Parameter::new("generations", "", 1.0..=1000.0, 20.0, "the most in one update").whole(),
    Parameter::new("jitter", "", 0.0..=1.0, 0.05, "how far the first copies differ, as a share of a rectangle"),
];

pub(super) fn kind() -> PartitionerKind {
    PartitionerKind::new("genetic", "rectangles, bred for the best fitness", &PARAMETERS, |values| Genetic {
        population: values.get("population") as usize,
        generations: values.get("generations") as u32,
        jitter: values.get("jitter"),
        best: Vec::new(),
    })
}

#[derive(Clone)]
struct Genetic {
    population: usize,
    generations: u32,
    jitter: f32,
    best: Vec<Bounds>,
}

struct Chromosome {
    rectangles: Vec<Bounds>,
    fitness: f64,
}

impl Partitioner for Genetic {
    fn divide(&mut self, division: &mut Division<'_>) {
        if division.is_first {
            let boxes = division.boxes().into_iter().zip(division.centres);
            self.best = boxes.map(|(bounds, &centre)| bounds.union(Bounds::around(centre, 0.0))).collect();
        }
        let (mut judge, random) = (Judge::new(division), &mut division.random.clone());
        let jitters = (0..self.population).map(|copy| if copy == 0 { 0.0 } else { self.jitter });
        let copies = jitters.map(|jitter| repaired(perturbed(&self.best, jitter, random), division.positions));
        let mut population = Vec::from_iter(copies.filter_map(|rectangles| judge.score(rectangles)));
        population.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
        let mut idle = 0;
        for _ in 0..self.generations {
            let (best, parents) = (population[0].fitness, population.len());
            for parent in 0..parents {
                let mut draws = (0..MOST_DRAWS).map(|_| {
                    let mate = &population[random.index(parents.div_ceil(2))];
                    crossed(&population[parent].rectangles, &mate.rectangles, random)
                });
                let child = draws.find_map(|rectangles| judge.score(rectangles));
                population.extend(child);
            }
            population.sort_by(|a, b| a.fitness.total_cmp(&b.fitness));
            population.truncate(parents);
            idle = if population[0].fitness < best { 0 } else { idle + 1 };
            if idle == PATIENCE {
                break;
            }
        }
        self.best = population.swap_remove(0).rectangles;
        for (region, &position) in division.regions.iter_mut().zip(division.positions) {
            *region = owner(&self.best, position).unwrap_or_default();
        }
        division.set_boxes(&self.best);
    }

    fn duplicate(&self) -> Option<Box<dyn Partitioner>> {
        Some(Box::new(self.clone()))
    }
}

struct Judge<'a> {
    positions: &'a [Vec2],
    fitness: super::Fitness,
    /// Where children were last found wanting. The next is likely to miss the same agents, which tells quickly.
    uncovered: Vec<Vec2>,
}

impl<'a> Judge<'a> {
    fn new(division: &Division<'a>) -> Self {
        Self { positions: division.positions, fitness: division.fitness, uncovered: Vec::new() }
    }

    /// None if they leave anyone uncovered.
    fn score(&mut self, rectangles: Vec<Bounds>) -> Option<Chromosome> {
        self.uncovered.iter().try_for_each(|&position| owner(&rectangles, position).map(drop))?;
        let (mut border, mut loads, reach) = (0, vec![0; rectangles.len()], self.fitness.area_of_interest.powi(2));
        for &position in self.positions {
            let Some(region) = owner(&rectangles, position) else {
                self.uncovered.push(position);
                return None;
            };
            loads[usize::from(region)] += 1;
            border += usize::from(rectangles.iter().filter(|it| squared_gap(it, position) <= reach).count() > 1);
        }
        Some(Chromosome { fitness: self.fitness.of(border, &loads), rectangles })
    }
}

#[inline]
fn squared_gap(rectangle: &Bounds, point: Vec2) -> f32 {
    (rectangle.min - point).max(point - rectangle.max).max(Vec2::ZERO).length_squared()
}

/// Of the rectangles that hold a point, the one with the nearest centre.
#[inline]
fn owner(rectangles: &[Bounds], point: Vec2) -> Option<u8> {
    let distance = |it: &Bounds| if it.contains(point) { it.middle().distance_squared(point) } else { f32::INFINITY };
    Some(cheapest(rectangles.iter().map(distance))).filter(|&region| rectangles[usize::from(region)].contains(point))
}

/// The nearest rectangle grows to take in each who is outside all.
fn repaired(mut rectangles: Vec<Bounds>, positions: &[Vec2]) -> Vec<Bounds> {
    for &position in positions {
        let nearest = usize::from(cheapest(rectangles.iter().map(|it| squared_gap(it, position))));
        rectangles[nearest] = rectangles[nearest].union(Bounds::around(position, 0.0));
    }
    rectangles
}

fn perturbed(rectangles: &[Bounds], jitter: f32, random: &mut Random) -> Vec<Bounds> {
    let mut shifted = |corner: Vec2, size: Vec2| corner + size * draw(random, -jitter, jitter);
    rectangles.iter().map(|it| Bounds::of([shifted(it.min, it.size()), shifted(it.max, it.size())])).collect()
}

/// Each coordinate is a randomly weighted mean of the parents'.
fn crossed(first: &[Bounds], second: &[Bounds], random: &mut Random) -> Vec<Bounds> {
    let mut mixed = |a: Vec2, b: Vec2| a + (b - a) * draw(random, 0.0, 1.0);
    first.iter().zip(second).map(|(a, b)| Bounds::of([mixed(a.min, b.min), mixed(a.max, b.max)])).collect()
}

fn draw(random: &mut Random, low: f32, high: f32) -> Vec2 {
    Vec2::new(random.between(low, high), random.between(low, high))
}
