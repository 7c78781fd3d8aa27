//! How fast each agent likes to walk just now: zones, deadlines and companions change it.

use super::columns::Columns;
use super::geometry::Area;
use super::goals::Aim;
use super::groups::Groups;
use super::plans::Plans;
use super::simulation::Clock;
use geo::MultiPolygon;
use glam::Vec2;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

/// One that is late walks up to this many times its speed.
const MOST_HASTE: f32 = 2.0;
/// It means to be there this long before its time, in seconds, which covers slowing down.
const TIME_TO_SPARE: f32 = 0.5;
/// A follower can walk this many times its leader's speed, to catch up.
const CATCHING_UP: f32 = 1.2;

pub(crate) struct Zone {
    pub shape: MultiPolygon,
    /// Multiplies the speed of whoever has their centre in it.
    pub factor: f32,
}

pub(crate) struct Zones {
    pub all: Vec<Zone>,
    areas: Vec<Area>,
    tree: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
}

impl Zones {
    pub fn new(all: Vec<Zone>) -> Self {
        let areas: Vec<Area> = all.iter().map(|zone| Area::new(&zone.shape)).collect();
        let boxes = areas.iter().enumerate().map(|(number, Area { bounds, .. })| {
            GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), number)
        });
        Self { tree: RTree::bulk_load(boxes.collect()), all, areas }
    }

    /// Where zones overlap, the last counts.
    pub fn factor(&self, point: Vec2) -> f32 {
        let zones = self.tree.locate_all_at_point(point.into()).map(|entry| entry.data);
        zones.filter(|&zone| self.areas[zone].contains(point)).max().map_or(1.0, |zone| self.all[zone].factor)
    }
}

pub(super) fn set_speeds(agents: &mut Columns, plans: &Plans, zones: &Zones, groups: &Groups, clock: Clock) {
    if zones.all.is_empty() && !groups.are_any && !plans.has_paced_tasks {
        return;
    }
    let columns = (&agents.motions, &mut agents.bodies, &agents.journeys).into_par_iter();
    columns.with_min_len(512).for_each(|(motion, body, journey)| {
        let plan = &plans[journey];
        let mut speed = if plan.task.speed > 0.0 { plan.task.speed } else { plan.speed };
        if let Some(leader) = groups.leader_of(plan).filter(|_| plan.task.aim == Aim::Follow) {
            speed = (CATCHING_UP * leader.speed).min(MOST_HASTE * speed).max(speed);
        }
        if let Some(distance) = journey.distance_left(motion.position).filter(|_| plan.task.deadline.is_finite()) {
            let time_left = (plan.task.deadline - TIME_TO_SPARE - clock.seconds_since(0)).max(TIME_TO_SPARE);
            speed = (distance / time_left).min(MOST_HASTE * speed).max(speed);
        }
        let company = groups.family(plan).map_or(1.0, |family| family.pace(plan, journey, motion.position));
        body.speed = speed * company * zones.factor(motion.position);
    });
}
