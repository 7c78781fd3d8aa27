//! Tells what is the same in a setup and in an edited one, so that a run can go on from one to the other.

use super::goals::place::{Place, PlaceId, Target};
use super::setup::{Crowd, Setup};
use glam::{DVec2, I64Vec2, Vec2};
use std::collections::HashMap;
use std::hash::Hash;

/// For each thing of the old setup, its number in the new one, if it is still there.
pub(crate) struct Matching {
    /// What to add to an old position.
    pub shift: Vec2,
    pub crowds: Vec<Option<usize>>,
    /// Counted through all crowds.
    pub people: Vec<Option<usize>>,
    pub exits: Vec<Option<usize>>,
    pub doors: Vec<Option<usize>>,
    pub events: Vec<Option<usize>>,
    pub places: Vec<Option<PlaceId>>,
}

/// A point of the scenario's coordinates to the centimetre, which is what tells people apart whose start is written out.
pub(crate) fn centimetres(origin: DVec2, point: Vec2) -> I64Vec2 {
    ((origin + point.as_dvec2()) * 100.0).round().as_i64vec2()
}

impl Matching {
    pub fn new(old: &Setup, new: &Setup) -> Self {
        let both = [old, new];
        let crowds = by_name(both.map(|it| it.crowds.iter().map(|it| (&it.name, it.source.is_some())).collect()));
        let exits = by_name(both.map(|it| it.exits.iter().map(|it| &it.name).collect()));
        let mut places = pair(both.map(|it| it.places.iter().map(|place| place_key(it, place)).collect()));
        places[0] = Some(0);
        places[1..].iter_mut().zip(&exits).for_each(|(place, exit)| *place = exit.map(|exit| exit + 1));
        Self {
            shift: (old.world.origin - new.world.origin).as_vec2(),
            people: match_people(old, new, &crowds),
            doors: by_name(both.map(|it| it.doors.iter().map(|it| &it.name).collect())),
            events: by_name(both.map(|it| it.event_names.iter().collect())),
            places: places.into_iter().map(|place| Some(PlaceId(place? as u32))).collect(),
            crowds,
            exits,
        }
    }
}

/// Turns a matching round, so that it gives the old number for each of `count` new ones.
pub(crate) fn reversed(matches: &[Option<usize>], count: usize) -> Vec<Option<usize>> {
    let mut olds = vec![None; count];
    matches
        .iter()
        .enumerate()
        .filter_map(|(old, new)| Some((old, (*new)?)))
        .for_each(|(old, new)| olds[new] = Some(old));
    olds
}

/// Equal keys pair off in their order.
fn pair<K: Hash + Eq>([old, new]: [Vec<K>; 2]) -> Vec<Option<usize>> {
    let mut waiting = HashMap::<K, Vec<usize>>::new();
    new.into_iter().enumerate().rev().for_each(|(number, key)| waiting.entry(key).or_default().push(number));
    old.iter().map(|key| waiting.get_mut(key)?.pop()).collect()
}

/// In a list that has kept its length, a new name in the place of an old one is the same thing renamed.
fn by_name<K: Hash + Eq>(names: [Vec<K>; 2]) -> Vec<Option<usize>> {
    let count = names[1].len();
    let matches = pair(names);
    let olds = reversed(&matches, count);
    let renamed = |number: usize| (count == matches.len() && olds[number].is_none()).then_some(number);
    matches.iter().enumerate().map(|(number, new)| new.or_else(|| renamed(number))).collect()
}

/// Exits go by their names instead.
fn place_key(setup: &Setup, place: &Place) -> Option<[I64Vec2; 2]> {
    let corners = match &place.target {
        Target::Point(point) => [*point; 2],
        Target::Area(patch) => [patch.area.bounds.min, patch.area.bounds.max],
        Target::NearestExit | Target::Exit(_) => return None,
    };
    Some(corners.map(|corner| centimetres(setup.world.origin, corner)))
}

/// People who are placed at random go by their turn in their crowd, as any change to the floor places them anew. The
/// others go by where they start, whichever crowd they are in now. If a crowd then has as many left over as it had,
/// they are the same people, moved.
fn match_people(old: &Setup, new: &Setup, crowds: &[Option<usize>]) -> Vec<Option<usize>> {
    let spans = [old, new].map(Setup::spans);
    let kept = || crowds.iter().enumerate().filter_map(|(was, is)| Some((was, (*is)?)));
    let mut people = vec![None; old.people().count()];
    let are_spread = |crowds: [&Crowd; 2]| crowds.iter().all(|crowd| crowd.is_spread);
    for (was, is) in kept().filter(|&(was, is)| are_spread([&old.crowds[was], &new.crowds[is]])) {
        spans[0][was].clone().zip(spans[1][is].clone()).for_each(|(was, is)| people[was] = Some(is));
    }
    let unmatched = |setup: &Setup, matches: &[Option<usize>]| -> (Vec<usize>, Vec<I64Vec2>) {
        let rest = setup.people().enumerate().filter(|&(number, _)| matches[number].is_none());
        rest.map(|(number, (_, person))| (number, centimetres(setup.world.origin, person.position))).unzip()
    };
    let count = new.people().count();
    let ((olds, old_starts), (news, new_starts)) = (unmatched(old, &people), unmatched(new, &reversed(&people, count)));
    olds.into_iter().zip(pair([old_starts, new_starts])).for_each(|(was, is)| people[was] = is.map(|is| news[is]));

    let olds = reversed(&people, count);
    for (was, is) in kept() {
        let gone = Vec::from_iter(spans[0][was].clone().filter(|&number| people[number].is_none()));
        let come = Vec::from_iter(spans[1][is].clone().filter(|&number| olds[number].is_none()));
        if gone.len() == come.len() {
            gone.into_iter().zip(come).for_each(|(was, is)| people[was] = Some(is));
        }
    }
    people
}
