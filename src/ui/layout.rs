//! Where the panels are docked.

use super::desk::Desk;
use super::panels::Panels;
use super::tools::Toolbox;
use super::viewport::Viewport;
use egui::{Frame, Margin, Panel, Ui, WidgetText};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, SimplificationOptions, Tabs, Tile, TileId, Tiles, Tree, UiResponse,
};
use serde::{Deserialize, Serialize};

/// Of the width, beside a group of panels.
const SCENE_SHARE: f32 = 0.71;
/// So many fit in such a group.
const MOST_TABS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Pane {
    Viewport,
    Crowds,
    World,
    Inspector,
    Detail,
    Profiler,
    Controllers,
    Avatars,
    Scene,
    Servers,
    Measure,
    Code,
}

impl Pane {
    /// Each with what it is for.
    pub const PANELS: [(Self, &'static str); 11] = [
        (Self::Crowds, "Who is there, and where they go"),
        (Self::World, "Generators, a plan to draw over, the seed and events"),
        (Self::Inspector, "What is selected"),
        (Self::Detail, "Levels of detail, and auto-tune"),
        (Self::Profiler, "Where the time goes"),
        (Self::Controllers, "Steering and animation, and two controllers side by side"),
        (Self::Avatars, "What people look like"),
        (Self::Scene, "The scene tree, with what is drawn"),
        (Self::Servers, "The action server, and the regions that share the crowd"),
        (Self::Measure, "Flows, densities, the evacuation and steering scores"),
        (Self::Code, "Scripts and shaders"),
    ];
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout(Tree<Pane>);

impl Default for Layout {
    fn default() -> Self {
        let mut tiles = Tiles::default();
        let panels = Pane::PANELS[..MOST_TABS].iter().map(|&(pane, _)| tiles.insert_pane(pane)).collect();
        let halves = [tiles.insert_pane(Pane::Viewport), tiles.insert_tab_tile(panels)];
        let root = tiles.insert_container(Linear::new_binary(LinearDir::Horizontal, halves, SCENE_SHARE));
        Self(Tree::new(egui::Id::unique("layout"), root, tiles))
    }
}

impl Layout {
    pub fn has(&self, pane: Pane) -> bool {
        self.0.tiles.find_pane(&pane).is_some()
    }

    /// Brings it to the front, if it is open.
    pub fn raise(&mut self, pane: Pane) {
        self.0.make_active(|_, tile| *tile == Tile::Pane(pane));
    }

    /// Code opens under the scene. The others join the last group of tabs, or open under it if that is full.
    pub fn open(&mut self, pane: Pane) {
        if !self.has(pane) {
            let tiles = &mut self.0.tiles;
            let mut others = Pane::PANELS.iter().rev().filter(|&&(other, _)| other != Pane::Code && pane != Pane::Code);
            let group = others.find_map(|(other, _)| tiles.parent_of(tiles.find_pane(other)?));
            let is_full = |group: &TileId| tiles.get_container(*group).is_some_and(|it| it.num_children() >= MOST_TABS);
            match (group.filter(is_full), group, tiles.insert_pane(pane)) {
                // Their plots need the height.
                (Some(full), _, new) if matches!(pane, Pane::Servers | Pane::Measure) => {
                    self.split(full, new, LinearDir::Vertical, 0.35)
                }
                (Some(full), _, new) => self.split(full, new, LinearDir::Vertical, 0.45),
                (None, Some(group), new) => self.0.move_tile_to_container(new, group, usize::MAX, false),
                (None, None, new) => {
                    let scene = self.0.tiles.find_pane(&Pane::Viewport).and_then(|it| self.0.tiles.parent_of(it));
                    let (direction, share) = if pane == Pane::Code {
                        (LinearDir::Vertical, 0.55)
                    } else {
                        (LinearDir::Horizontal, SCENE_SHARE)
                    };
                    scene.into_iter().for_each(|scene| self.split(scene, new, direction, share));
                }
            }
        }
        self.raise(pane);
    }

    /// The `old` tile keeps a `share` of its room.
    fn split(&mut self, old: TileId, new: TileId, direction: LinearDir, share: f32) {
        let tiles = &mut self.0.tiles;
        if let Some(kept) = tiles.remove(old).map(|tile| tiles.insert_new(tile)) {
            tiles.insert(old, Tile::Container(Container::Linear(Linear::new_binary(direction, [kept, new], share))));
        }
    }

    pub fn close(&mut self, pane: Pane) {
        self.0.tiles.find_pane(&pane).into_iter().for_each(|tile| drop(self.0.remove_recursively(tile)));
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        tools: &mut Toolbox,
        viewport: &mut Viewport,
        panels: &mut Panels,
    ) {
        let scene = self.0.tiles.find_pane(&Pane::Viewport);
        self.0.ui(&mut Docks { desk, tools, viewport, panels, scene }, ui);
    }
}

struct Docks<'a> {
    desk: &'a mut Desk,
    tools: &'a mut Toolbox,
    viewport: &'a mut Viewport,
    panels: &'a mut Panels,
    scene: Option<TileId>,
}

impl Behavior<Pane> for Docks<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0.0, ui.visuals().panel_fill);
        if *pane == Pane::Viewport {
            let bar = Panel::top("options").frame(Frame::NONE.inner_margin(Margin::symmetric(8, 4))).exact_size(32.0);
            bar.show(ui, |ui| super::bars::above_the_scene(ui, self.desk, self.tools));
            self.viewport.ui(ui, self.desk, self.tools);
        } else {
            Frame::NONE
                .inner_margin(Margin { right: 6, ..Margin::same(10) })
                .show(ui, |ui| self.panels.ui(ui, *pane, self.desk));
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        format!("{pane:?}").into()
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        32.0
    }

    fn is_tab_bar_visible(&self, _: TileId, tabs: &Tabs) -> bool {
        tabs.children != self.scene.as_slice()
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        2.0
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }
}
