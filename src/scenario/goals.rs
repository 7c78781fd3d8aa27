//! A crowd's `goals`.

use super::field::{Field, LONGEST_DURATION};
use super::ground::{self, HERE, show_point};
use super::places::{Places, Visitors};
use super::tree::Value;
use crate::input::InputError;
use crate::sim::distribution::Distribution;
use crate::sim::goals::compound::{Choice, Pause, Repeat, Sequence, Tour};
use crate::sim::goals::place::PlaceId;
use crate::sim::goals::{Aim, COUNTERS};
use crate::sim::{Goal, Task};
use glam::Vec2;

/// The key that says what a goal is, and the others that can go with it. `wait` is last, as it also goes with others.
const FORMS: [(&str, &[&str]); 7] = [
    ("at", &["facing", "by", "speed", "wait", "next"]),
    ("area", &["facing", "by", "speed", "wait", "next"]),
    ("exit", &["by", "speed"]),
    ("choose", &[]),
    ("tour", &[]),
    ("repeat", &["times"]),
    ("wait", &["facing", "next"]),
];
const MOST_IN_A_LIST: usize = u16::MAX as usize - 1;
const WAIT: Distribution = Distribution { mean: 0.0, sd: 0.0, range: 0.0..=LONGEST_DURATION };

/// A goal, and what the reader needs to know of it.
pub(super) struct Reading {
    pub goal: Box<dyn Goal>,
    pub words: String,
    counters: usize,
    /// Why nobody gets past it, if nobody does.
    finality: Option<&'static str>,
}

impl Reading {
    fn single(goal: impl Goal + 'static, words: impl Into<String>) -> Self {
        Self { goal: Box::new(goal), words: words.into(), counters: 1, finality: None }
    }

    pub fn of_aim(aim: Aim, words: impl Into<String>) -> Self {
        Self::single(Task::new(aim), words)
    }

    pub fn roaming() -> Self {
        Self { counters: 2, ..Self::single(Repeat(Box::new(Task::roam()), None), "random") }
    }

    fn compound<G: Goal + 'static>(parts: Vec<Self>, joint: &str, make: impl FnOnce(Vec<Box<dyn Goal>>) -> G) -> Self {
        let counters = 1 + parts.iter().map(|part| part.counters).max().unwrap_or_default();
        let (goals, words): (_, Vec<_>) = parts.into_iter().map(|part| (part.goal, part.words)).unzip();
        Self { counters, ..Self::single(make(goals), words.join(joint)) }
    }

    pub fn sequence(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        Self { finality: parts.last().and_then(|last| last.finality), ..Self::compound(parts, ", then ", Sequence) }
    }

    fn titled(self, title: &str) -> Self {
        Self { words: format!("{title} [{}]", self.words), ..self }
    }
}

pub(super) struct GoalReader<'a, 'b> {
    pub places: &'a mut Places<'b>,
    pub events: &'a [&'a str],
    pub visitors: Visitors,
}

impl GoalReader<'_, '_> {
    /// A crowd's goals, if it has any.
    pub fn read(&mut self, crowd: &Field<'_>) -> Result<Option<Reading>, InputError> {
        let Some(field) = crowd.get("goals") else { return Ok(None) };
        if field.items()?.is_empty() {
            return Ok(None);
        }
        let reading = self.read_list(&field, true)?;
        // A follower's goal takes one more.
        if reading.counters >= COUNTERS {
            return Err(field.error("has goals within goals too deeply; four levels always fit"));
        }
        Ok(Some(reading))
    }

    /// `stops` says whether people stand still after the list.
    fn read_list(&mut self, field: &Field<'_>, stops: bool) -> Result<Reading, InputError> {
        let (fields, mut parts) = (some_items(field)?, Vec::<Reading>::new());
        for (number, field) in fields.iter().enumerate() {
            if let Some(finality) = parts.last().and_then(|last| last.finality) {
                return Err(field.error(format!("comes after {finality}, so nobody would ever get to it")));
            }
            parts.push(self.read_goal(field, fields.get(number + 1).map_or(stops, is_wait))?);
        }
        Ok(Reading::sequence(parts))
    }

    fn read_goal(&mut self, table: &Field<'_>, stops: bool) -> Result<Reading, InputError> {
        table.table(&[&FORMS.map(|(key, _)| key)[..], &["facing", "by", "speed", "times", "next"]].concat())?;
        let Some((key, others, field)) = FORMS.iter().find_map(|&(key, others)| Some((key, others, table.get(key)?)))
        else {
            let keys = FORMS.map(|(key, _)| key).join("`, `");
            return Err(table.error(format!("needs one of `{keys}`, as in {{ at = [x, y] }} or {{ exit = \"name\" }}")));
        };
        if let Some((_, stray)) = table.entries().find(|(name, _)| *name != key && !others.contains(name)) {
            return Err(stray.error(format!("cannot go with `{key}` in one goal")));
        }
        if let Some(next) = table.get("next")
            && !table.get("wait").is_some_and(|wait| matches!(wait.value(), Value::Text(_)))
        {
            return Err(next.error("needs an event to wait for beside it, as in { wait = \"bell\", next = true }"));
        }
        match key {
            "at" | "area" => self.read_visit(table, stops),
            "exit" => self.read_exit(table, &field),
            "choose" => self.read_choice(&field, stops),
            "tour" => self.read_tour(&field),
            "repeat" => self.read_repeat(table, &field),
            _ => self.read_wait(table, &field, self.read_facing(table, None)?),
        }
    }

    fn read_visit(&mut self, table: &Field<'_>, stops: bool) -> Result<Reading, InputError> {
        let is_random = |field: &Field<'_>| matches!(field.value(), Value::Text(_));
        let point = table.get("at").filter(|at| !is_random(at));
        let point = point.map(|at| ground::read_point(&at, self.places.world)).transpose()?;
        let (facing, wait) = (self.read_facing(table, point)?, table.get("wait"));
        let stops = stops || facing != Vec2::ZERO || wait.is_some();
        let task = Task { stops, facing, ..read_pace(table)? };
        let mut parts = vec![match (point, table.get("area")) {
            (Some(point), _) => {
                let words = show_point(self.places.world.origin + point.as_dvec2());
                Reading::single(Task { aim: Aim::Place(self.places.point(point, self.visitors)), ..task }, words)
            }
            (_, Some(area)) => visit_area(self.places.read_area(&area, self.visitors)?, task),
            _ => {
                table.optional("at", |at| at.choice("point [x, y]", &["random"]))?;
                Reading::single(Task { aim: Aim::Anywhere, ..task }, "a random point")
            }
        }];
        parts.extend(wait.map(|wait| self.read_wait(table, &wait, facing)).transpose()?);
        Ok(Reading::sequence(parts))
    }

    fn read_exit(&mut self, table: &Field<'_>, field: &Field<'_>) -> Result<Reading, InputError> {
        let (aim, words) = if field.text()?.trim().eq_ignore_ascii_case(HERE) {
            (Aim::Vanish, "leave on the spot".into())
        } else {
            match self.places.read_exit(field, self.visitors)? {
                (place @ PlaceId::NEAREST_EXIT, _) => (Aim::Place(place), "the nearest exit".into()),
                (place, name) => (Aim::Place(place), format!("exit {name}")),
            }
        };
        Ok(Reading { finality: Some("an exit"), ..Reading::single(Task { aim, ..read_pace(table)? }, words) })
    }

    fn read_wait(&self, table: &Field<'_>, field: &Field<'_>, facing: Vec2) -> Result<Reading, InputError> {
        if let Value::Text(_) = field.value() {
            let event = field.choice("event (for seconds, leave out the quotes)", self.events)?;
            let aim = if table.optional("next", Field::truth)? == Some(true) { Aim::WaitForNext } else { Aim::WaitFor };
            let task = Task::new(aim(event as u32)).facing(facing);
            return Ok(Reading::single(task, format!("wait for {}", self.events[event])));
        }
        let seconds = WAIT.read_in_full(table, "wait", "s")?;
        let words = format!("wait {}{} s", if seconds.sd > 0.0 { "about " } else { "" }, seconds.mean);
        Ok(Reading::single(Pause { seconds, facing }, words))
    }

    /// Degrees anticlockwise from east; or a point to look at from `stand`.
    fn read_facing(&self, table: &Field<'_>, stand: Option<Vec2>) -> Result<Vec2, InputError> {
        let Some(field) = table.get("facing") else { return Ok(Vec2::ZERO) };
        let (Value::List(_), Some(stand)) = (field.value(), stand) else {
            return Ok(Vec2::from_angle(field.number(-360.0..=360.0, "degrees from east")?.to_radians() as f32));
        };
        let direction = ((field.point()? - self.places.world.origin).as_vec2() - stand).try_normalize();
        direction.ok_or_else(|| field.must_be("another point than `at`"))
    }

    fn read_choice(&mut self, field: &Field<'_>, stops: bool) -> Result<Reading, InputError> {
        let (mut weights, mut parts) = (Vec::new(), Vec::new());
        for option in some_items(field)? {
            option.table(&["weight", "goals"])?;
            weights.push(option.optional("weight", |weight| weight.number(0.0..=1e12, ""))?.unwrap_or(1.0));
            parts.push(self.read_list(&option.require("goals", "[{ exit = \"east\" }]")?, stops)?);
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(field.error("needs a `weight` above 0"));
        }
        let finality = parts.iter().map(|part| part.finality).reduce(Option::and).flatten();
        let choice = Reading::compound(parts, "; ", |goals| Choice(weights.into_iter().zip(goals).collect()));
        Ok(Reading { finality, ..choice.titled("one of") })
    }

    fn read_tour(&mut self, field: &Field<'_>) -> Result<Reading, InputError> {
        let mut parts = Vec::new();
        for stop in some_items(field)? {
            let part = if stop.is_table() { self.read_goal(&stop, false)? } else { self.read_list(&stop, false)? };
            if let Some(finality) = part.finality {
                return Err(stop.error(format!("is {finality}, which would cut the tour short; put it after the tour")));
            }
            parts.push(part);
        }
        let tour = Reading::compound(parts, "; ", Tour).titled("a tour of");
        Ok(Reading { counters: tour.counters + 1, ..tour })
    }

    fn read_repeat(&mut self, table: &Field<'_>, field: &Field<'_>) -> Result<Reading, InputError> {
        let times = table.optional("times", |times| Ok(times.whole_number(1..=u16::MAX.into())? as u16))?;
        let round = self.read_list(field, some_items(field)?.first().is_some_and(is_wait))?;
        let finality = round.finality.or(times.is_none().then_some("a `repeat` with no `times`"));
        let title = times.map_or("for ever".into(), |times| format!("{times} times"));
        let repeat = Reading::compound(vec![round], "", |mut goals| Repeat(goals.remove(0), times));
        Ok(Reading { finality, ..repeat.titled(&title) })
    }
}

/// Those who stop in an area spread over it, which leaves the way in clear.
fn visit_area(area: PlaceId, task: Task) -> Reading {
    let enter = Task { aim: Aim::Place(area), stops: false, ..task };
    if !task.stops {
        return Reading::single(enter, "an area");
    }
    let both = Sequence(vec![Box::new(enter), Box::new(Task { aim: Aim::SpotIn(area), ..task })]);
    Reading { counters: 2, ..Reading::single(both, "an area") }
}

/// A task that has only its deadline and its speed.
fn read_pace(table: &Field<'_>) -> Result<Task, InputError> {
    let deadline = table.optional("by", Field::seconds)?.unwrap_or(f64::INFINITY);
    let speed = table.optional("speed", |speed| speed.number(0.01..=15.0, "m/s"))?.unwrap_or_default();
    Ok(Task { speed: speed as f32, ..Task::new(Aim::Stay).by(deadline as f32) })
}

fn is_wait(goal: &Field<'_>) -> bool {
    FORMS.iter().find(|(key, _)| goal.get(key).is_some()).is_some_and(|&(key, _)| key == "wait")
}

fn some_items<'a>(field: &Field<'a>) -> Result<Vec<Field<'a>>, InputError> {
    let items = Some(field.items()?).filter(|items| (1..=MOST_IN_A_LIST).contains(&items.len()));
    items.ok_or_else(|| field.must_be(format!("a list of 1 to {MOST_IN_A_LIST}")))
}
