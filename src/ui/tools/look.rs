//! The tool that changes nothing, and leaves the button to the camera.

use super::{About, Hand, Tool};
use crate::ui::desk::{Desk, Selection};

pub(super) struct Look;

impl Tool for Look {
    fn about(&self) -> About {
        let hint = "Drag to orbit  ·  right-drag to pan  ·  scroll to zoom  ·  click someone to inspect them";
        About { icon: "✋", name: "Look", key: egui::Key::L, hint, snaps: false }
    }

    fn suits_a_replay(&self) -> bool {
        true
    }

    fn work(&mut self, hand: &Hand<'_>, desk: &mut Desk) {
        let Some(at) = hand.click() else { return };
        match hand.sketch.view.person_at(at.pointer, &desk.moment) {
            None if desk.pilot.agent.is_some() => desk.send_pilot_to(desk.local(at.exact)),
            person => desk.selection = Selection { people: person.into_iter().collect(), ..Selection::default() },
        }
    }

    fn obstacle(&self, _: &Desk) -> Option<&'static str> {
        None
    }
}
