"""Measures the committed .glb files. Lengths are in metres."""

import unittest
from collections.abc import Callable
from pathlib import Path

import numpy as np

from characters.measure import contact, furthest_apart, open_edges, rest
from characters.palettes import Material, linear
from characters.people import PEOPLE
from characters.playback import Character

FILES = sorted((Path(__file__).parents[2] / "assets/characters").glob("*.glb"))
CHARACTERS = [Character(path) for path in FILES]
GAITS = ("walk_slow", "walk", "run")


def for_everyone(test: Callable[["Assets", Character], None]) -> Callable[["Assets"], None]:
    def run(case: "Assets") -> None:
        for character in CHARACTERS:
            with case.subTest(character.name):
                test(case, character)

    return run


class Assets(unittest.TestCase):
    def test_every_person_has_a_file_with_their_share(self) -> None:
        shares = {character.name: character.document["asset"]["extras"]["share"] for character in CHARACTERS}
        self.assertEqual(shares, {name: person.share for name, person in PEOPLE.items()})

    @for_everyone
    def test_mesh_is_closed_and_within_budget(self, character: Character) -> None:
        self.assertIn(len(character.triangles), range(4900, 5001))
        self.assertEqual(open_edges(character), 0)

    @for_everyone
    def test_four_weights_on_23_joints_sum_to_one(self, character: Character) -> None:
        self.assertEqual(len(character.inverse_binds), 23)
        self.assertEqual(character.weights.shape[1], 4)
        self.assertGreaterEqual(character.weights.min(), 0)
        np.testing.assert_allclose(character.weights.sum(axis=1), 1, atol=1e-6)

    @for_everyone
    def test_palettes_are_up_to_date_and_fit_the_renderer(self, character: Character) -> None:
        self.assertLessEqual(len(character.palettes), 6)
        for material, palette in character.palettes.items():
            self.assertEqual(palette, PEOPLE[character.name].palette(Material(material)))
            self.assertIn(len(palette), range(2, 17))

    @for_everyone
    def test_whites_of_the_eyes_are_pale(self, character: Character) -> None:
        is_trim = character.materials == list(character.palettes).index("trim")
        build = PEOPLE[character.name].build
        eye_height = build.final_size(np.array([0, build.face.eye_height, 0]))[1]
        self.assertTrue((abs(character.positions[is_trim, 1] - eye_height) < 0.01).any())
        self.assertGreater(min(linear(colour).min() for colour in character.palettes["trim"]), 0.5)

    @for_everyone
    def test_loops_have_no_seam(self, character: Character) -> None:
        for clip in ("idle", "wave", *GAITS):
            before, end, start, after = (character.posed_positions(clip, phase) for phase in (0.99, 1, 0, 0.01))
            self.assertLess(furthest_apart(end, start), 1e-5, clip)
            self.assertLess(furthest_apart(before, end), 2 * furthest_apart(start, after) + 0.002, clip)

    @for_everyone
    def test_planted_feet_keep_pace_with_the_ground(self, character: Character) -> None:
        for clip in GAITS:
            found = contact(character, clip)
            self.assertGreater(character.clips[clip].speed, 0.5, clip)
            self.assertGreater(found.slide, 0, f"no foot touches the ground in {clip}")
            self.assertLess(found.slide, 0.007, clip)
            self.assertLess(found.sinking, 0.003, clip)

    @for_everyone
    def test_idle_shifts_its_weight_on_planted_feet(self, character: Character) -> None:
        self.assertGreater(np.ptp(character.clips["idle"].hips[:, 0]), 0.06)
        self.assertLess(contact(character, "idle").slide, 0.001)
        soles = character.positions[:, 1] < 0.002
        for phase in np.linspace(0, 1, 13):
            self.assertLess(abs(character.posed_positions("idle", phase)[soles, 1]).max(), 0.003)

    @for_everyone
    def test_fall_starts_from_idle(self, character: Character) -> None:
        self.assertLess(furthest_apart(*(character.posed_positions(clip, 0) for clip in ("fall", "idle"))), 0.001)

    @for_everyone
    def test_fall_neither_skids_nor_sinks(self, character: Character) -> None:
        found = contact(character, "fall")
        self.assertLess(found.slide, 0.02)
        self.assertLess(found.sinking, 0.01)

    @for_everyone
    def test_fall_ends_flat_and_still_where_it_began(self, character: Character) -> None:
        end = rest(character)
        self.assertLess(end.height, 0.25 * character.height)
        self.assertLess(end.distance, 0.25)
        self.assertLess(end.last_movement, 0.001)
