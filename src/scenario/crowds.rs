//! The `[[crowd]]` and `[[source]]` tables.

use super::code::Code;
use super::controllers::{ControllerReader, Controllers};
use super::field::Field;
use super::goals::{GoalReader, Reading};
use super::placement::{self, Group};
use super::places::{Places, Visitors};
use super::shapes::corner_bits;
use super::starts::{Start, read_source};
use crate::Registry;
use crate::input::InputError;
use crate::sim::controllers::remote::REMOTE;
use crate::sim::controllers::user::USER;
use crate::sim::distribution::Distribution;
use crate::sim::goals::Aim;
use crate::sim::goals::place::Place;
use crate::sim::random::Purpose;
use crate::sim::setup::{Crowd, Household, MOST_AGENTS, Person};
use crate::sim::world::World;
use crate::sim::{AgentId, Random, wall_radius};
use geo::Area;
use glam::Vec2;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

const MOST_CROWDS: usize = u16::MAX as usize;
const RADIUS: Distribution = Distribution { mean: 0.2, sd: 0.0, range: 0.05..=2.0 };
/// Weidmann's free walking speeds.
const SPEED: Distribution = Distribution { mean: 1.34, sd: 0.26, range: 0.0..=15.0 };
const FAMILY: Distribution = Distribution { mean: 1.0, sd: 0.0, range: 1.0..=50.0 };
const COMMON_KEYS: [&str; 10] =
    ["name", "count", "area", "radius", "speed", "controller", "goals", "family", "follow", "avatar"];

pub(super) struct Population {
    pub crowds: Vec<Crowd>,
    pub controllers: Controllers,
    pub places: Vec<Place>,
}

pub(super) struct CrowdReader<'a> {
    /// With the doors as they start.
    pub first_world: &'a World,
    pub places: Places<'a>,
    pub events: Vec<&'a str>,
    pub seed: u64,
}

/// What other crowds need to know of one before it is read.
struct Entry<'a> {
    table: Field<'a>,
    name: String,
    start: Start,
    ids: Range<AgentId>,
}

impl CrowdReader<'_> {
    /// Reads and places every crowd. Scripts are looked for in `folder`.
    pub fn read(
        mut self,
        root: &Field<'_>,
        registry: &Registry,
        folder: &Path,
        code: &Code,
    ) -> Result<Population, InputError> {
        let entries = self.read_entries(root)?;
        let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
        let (mut controllers, mut crowds) = (ControllerReader::new(registry, folder, code, &names), Vec::new());
        for entry in &entries {
            let leaders = entry.table.optional("follow", |field| read_leaders(field, entry, &entries, &names))?;
            crowds.push(self.read_crowd(entry, leaders, &mut controllers)?);
        }
        self.place(&entries, &mut crowds)?;
        Ok(Population { crowds, controllers: controllers.finish(), places: self.places.finish() })
    }

    fn read_entries<'b>(&self, root: &Field<'b>) -> Result<Vec<Entry<'b>>, InputError> {
        let (mut entries, mut agents) = (Vec::new(), 0);
        for (kind, own_keys) in [("crowd", &["positions"][..]), ("source", &["rate", "from", "until"])] {
            for (number, table) in (0..).zip(root.items_of(kind)?) {
                table.table(&[&COMMON_KEYS, own_keys].concat())?;
                let name = table.optional("name", Field::text)?.map_or(format!("{kind}-{number}"), Into::into);
                let random = Random::new(self.seed, Purpose::Count, number, 0);
                let start =
                    if kind == "crowd" { Start::read(&table, self.first_world, random)? } else { Start::Source };
                let first_id = agents as AgentId + 1;
                agents += start.count();
                if agents > MOST_AGENTS {
                    return Err(table.error(format!("makes {agents} people in all, but the limit is {MOST_AGENTS}")));
                }
                entries.push(Entry { table, name, start, ids: first_id..agents as AgentId + 1 });
            }
        }
        match entries.len() {
            ..=MOST_CROWDS => Ok(entries),
            count => Err(root.error(format!("has {count} crowds and sources, but the limit is {MOST_CROWDS}"))),
        }
    }

    fn read_crowd(
        &mut self,
        Entry { table, name, start, ids }: &Entry<'_>,
        leaders: Option<&Entry<'_>>,
        controllers: &mut ControllerReader<'_>,
    ) -> Result<Crowd, InputError> {
        let (radius, speed) = (RADIUS.read(table, "radius", "m")?, SPEED.read(table, "speed", "m/s")?);
        let ([slimmest, widest], levels) = (radius.span().map(|it| it as f32), controllers.read(table)?);
        let source =
            matches!(start, Start::Source).then(|| read_source(table, self.places.world, widest)).transpose()?;
        let count = source.as_ref().map_or(start.count(), |source| source.total.unwrap_or(MOST_AGENTS));
        let visitors = Visitors { count, radius: wall_radius(slimmest) };
        let own = GoalReader { places: &mut self.places, events: &self.events, visitors }.read(table)?;
        let goal = match (leaders, own) {
            (Some(leaders), own) => Reading::sequence(vec![
                Reading::of_aim(Aim::Follow, format!("follow {}", leaders.name)),
                own.unwrap_or_else(|| Reading::of_aim(Aim::LeadersExit, "leave as they did")),
            ]),
            (None, Some(own)) => own,
            (None, None) if levels[0].name == USER => Reading::of_aim(Aim::Stay, "the user's"),
            (None, None) if levels[0].name == REMOTE => Reading::of_aim(Aim::Stay, "a client's"),
            (None, None) => Reading::roaming(),
        };
        let mut crowd = Crowd {
            name: name.clone(),
            levels,
            goal: goal.goal.into(),
            goal_in_words: goal.words,
            radius,
            speed,
            family_size: table.optional("family", |_| FAMILY.read_in_full(table, "family", "people"))?,
            leaders: leaders.map(|leaders| leaders.ids.clone()).unwrap_or_default(),
            people: Vec::new(),
            count: ids.len(),
            is_spread: matches!(start, Start::Spread { .. }),
            source,
        };
        let mut household = Household::default();
        let person = |(serial, id): (usize, AgentId)| {
            let position = if let Start::At(positions) = start { positions[serial] } else { Vec2::ZERO };
            Person { position, ..crowd.person(self.seed, id, serial as u64, &mut household) }
        };
        crowd.people = ids.clone().enumerate().map(person).collect();
        Ok(crowd)
    }

    fn place(&self, entries: &[Entry<'_>], crowds: &mut [Crowd]) -> Result<(), InputError> {
        let (mut groups, mut group_of_area) = (Vec::new(), HashMap::new());
        for (number, entry) in entries.iter().enumerate() {
            let Start::Spread { area, .. } = &entry.start else { continue };
            let group = *group_of_area.entry(corner_bits(area)).or_insert_with(|| {
                groups.push(Group { area, crowds: Vec::new() });
                groups.len() - 1
            });
            groups[group].crowds.push(number);
        }
        placement::place(crowds, &groups, self.first_world, self.seed).map_err(|full| {
            let Group { area, crowds: members } = &groups[full.group];
            let wanted: usize = members.iter().map(|&crowd| entries[crowd].ids.len()).sum();
            let whose = if members.len() > 1 { ", with the other crowds there," } else { "" };
            entries[members[0]].table.error(format!(
                "needs room{whose} for {wanted} people, but its {:.1} m² of floor have room for about {}; \
                 lower `count` or `radius`, or widen `area`",
                area.unsigned_area(),
                full.room
            ))
        })
    }
}

fn read_leaders<'a, 'b>(
    field: &Field<'_>,
    followers: &Entry<'_>,
    entries: &'a [Entry<'b>],
    names: &[&str],
) -> Result<&'a Entry<'b>, InputError> {
    if followers.table.get("family").is_some() {
        return Err(field.error("cannot go with `family`; keep one of them"));
    }
    match &entries[field.crowd(names)?] {
        leaders if leaders.ids.is_empty() => Err(field.must_be("a [[crowd]] with someone in it from the start")),
        leaders if leaders.ids == followers.ids => Err(field.must_be("another crowd than this one")),
        leaders => Ok(leaders),
    }
}
