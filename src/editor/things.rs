//! What has a place in a scenario, and so can be picked, moved and reshaped.

use super::edit::Edit;
use super::key::Key;
use super::values::{area, list, point};
use crate::scenario::rooms::WALL_THICKNESS;
use crate::scenario::shapes::{circle, rectangle, thicken};
use crate::scenario::tree::Node;
use crate::scenario::{wkt, written_area};
use geo::{MultiPolygon, Translate};
use glam::DVec2;

/// As a waypoint and a measuring line are drawn and picked, in metres.
pub(crate) const WAYPOINT_WIDTH: f64 = 0.7;
pub(crate) const LINE_WIDTH: f64 = 0.05;

/// Of two in one place, the earlier is picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ThingKind {
    Waypoint,
    Hazard,
    Line,
    Door,
    Exit,
    Wall,
    Obstacle,
    Source,
    Area,
    Zone,
    Preference,
    Room,
    /// The area that a crowd is spread over.
    Spread,
}

/// In the scenario's coordinates.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Geometry {
    Rectangle([DVec2; 2]),
    Shape(MultiPolygon),
    Line(Vec<DVec2>),
    Point(DVec2),
}

#[derive(Clone)]
pub(crate) struct Thing {
    pub kind: ThingKind,
    /// That of its table, and that of its geometry.
    pub key: Key,
    place: Key,
    pub name: Option<String>,
    pub geometry: Geometry,
    /// A line's thickness, or a point's diameter, in metres.
    pub width: f64,
}

impl Geometry {
    /// The points that can be dragged.
    pub fn handles(&self) -> &[DVec2] {
        match self {
            Self::Rectangle(corners) => corners,
            Self::Line(points) => points,
            Self::Shape(_) | Self::Point(_) => &[],
        }
    }

    pub fn with_handle(&self, handle: usize, at: DVec2) -> Self {
        let mut new = self.clone();
        match &mut new {
            Self::Rectangle(corners) => corners[handle] = at,
            Self::Line(points) => points[handle] = at,
            Self::Shape(_) | Self::Point(_) => {}
        }
        new
    }

    pub fn moved(&self, offset: DVec2) -> Self {
        match self {
            Self::Rectangle(corners) => Self::Rectangle(corners.map(|corner| corner + offset)),
            Self::Shape(shape) => Self::Shape(shape.translate(offset.x, offset.y)),
            Self::Line(points) => Self::Line(points.iter().map(|point| point + offset).collect()),
            Self::Point(point) => Self::Point(point + offset),
        }
    }

    pub fn shape(&self, width: f64) -> MultiPolygon {
        match self {
            &Self::Rectangle([a, b]) => rectangle(a, b).into(),
            Self::Shape(shape) => shape.clone(),
            Self::Line(points) => thicken([points], width),
            &Self::Point(centre) => circle(centre, 0.5 * width).into(),
        }
    }

    pub fn to_value(&self) -> toml_edit::Value {
        match self {
            Self::Rectangle(corners) => area(*corners),
            Self::Shape(shape) => written_area(shape, DVec2::ZERO).trim_matches('"').into(),
            Self::Line(points) => list(points.iter().copied().map(point)),
            Self::Point(at) => point(*at),
        }
    }

    fn read(node: &Node) -> Option<Self> {
        let numbers = |node: &Node| node.items().iter().map(Node::number).collect::<Option<Vec<f64>>>();
        if let Some(text) = node.text() {
            return Some(Self::Shape(MultiPolygon(wkt::parse(text).ok()?)));
        }
        Some(match numbers(node).as_deref() {
            Some(&[x, y]) => Self::Point(DVec2::new(x, y)),
            Some(&[x0, y0, x1, y1]) => Self::Rectangle([DVec2::new(x0, y0), DVec2::new(x1, y1)]),
            _ => {
                let point = |node| Some(DVec2::from(<[f64; 2]>::try_from(numbers(node)?).ok()?));
                Self::Line(node.items().iter().map(point).collect::<Option<_>>()?)
            }
        })
    }
}

impl Thing {
    /// In the order in which they are picked.
    pub(super) fn all(tree: &Node) -> Vec<Self> {
        let mut things = Vec::new();
        let mut add = |kind, key: Key, place: Key, width: Option<f64>| {
            let name = key.start(2).then("name").find(tree).and_then(Node::text).map(Into::into);
            let geometry = place.find(tree).and_then(Geometry::read).map(|geometry| match geometry {
                Geometry::Rectangle(ends) if kind == ThingKind::Line => Geometry::Line(ends.into()),
                other => other,
            });
            things.extend(geometry.map(|geometry| Self {
                kind,
                key,
                place,
                name,
                geometry,
                width: width.unwrap_or(WAYPOINT_WIDTH),
            }));
        };
        let tables = |list: Key| {
            let nodes = list.find(tree).map_or(&[][..], Node::items);
            nodes.iter().enumerate().map(move |(number, node)| (list.then(number), node))
        };
        use ThingKind::*;
        let areas = [("door", Door), ("exit", Exit), ("obstacle", Obstacle), ("source", Source), ("zone", Zone)];
        for (list, kind) in areas.into_iter().chain([("preference", Preference), ("room", Room), ("crowd", Spread)]) {
            tables(Key::of(list)).for_each(|(key, _)| add(kind, key.clone(), key.then("area"), None));
        }
        for (key, wall) in tables(Key::of("wall")) {
            add(
                Wall,
                key.clone(),
                key.then("points"),
                wall.get("thickness").and_then(Node::number).or(Some(WALL_THICKNESS)),
            );
        }
        for (key, _) in tables(Key::of("measure")) {
            add(Line, key.clone(), key.then("line"), Some(LINE_WIDTH));
            add(Area, key.clone(), key.then("area"), None);
        }
        for (key, event) in tables(Key::of("event")) {
            let inner = Key::of("hazard.inner").find(event).and_then(Node::number).unwrap_or(1.0);
            add(Hazard, key.clone(), key.then("hazard").then("at"), Some(2.0 * inner));
        }
        let mut lists = Vec::from_iter(
            ["crowd", "source"].into_iter().flat_map(|it| tables(Key::of(it))).map(|it| it.0.then("goals")),
        );
        while let Some(list) = lists.pop() {
            for (key, _) in tables(list) {
                ["at", "area"].into_iter().for_each(|place| add(Waypoint, key.clone(), key.then(place), None));
                lists.extend(["repeat", "tour"].map(|inner| key.then(inner)));
            }
        }
        things.sort_by_key(|thing| thing.kind);
        things
    }

    pub fn shape(&self) -> MultiPolygon {
        self.geometry.shape(self.width)
    }

    pub fn reshaped(&self, geometry: &Geometry) -> Edit {
        Edit::Set(self.place.clone(), geometry.to_value())
    }

    /// Such as "exit west".
    pub fn title(&self) -> String {
        let kind = format!("{:?}", self.kind).to_lowercase();
        match (&self.name, self.kind) {
            (Some(name), ThingKind::Waypoint) => format!("waypoint of {name}"),
            (Some(name), ThingKind::Spread) => format!("area of {name}"),
            (Some(name), _) => format!("{kind} {name}"),
            (None, _) => kind,
        }
    }
}
