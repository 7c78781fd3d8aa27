"""Measures, in millimetres, how well the clips in .glb files keep to the ground."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from characters.maths import FORWARD, Array, area_normals, norm
from characters.playback import Character

SAMPLES = 120
TOUCHING = 0.003
"""A vertex below this height, in metres, is on the ground."""


@dataclass(frozen=True)
class Contact:
    slide: float
    """The furthest that any vertex moves along the ground during one touch."""
    sinking: float


@dataclass(frozen=True)
class Rest:
    """How a fall ends."""

    height: float
    distance: float
    """From where the person stood to the centre of their surface."""
    last_movement: float
    """Of any vertex, in the last tenth of the clip."""


def contact(character: Character, clip: str, touching: float = TOUCHING) -> Contact:
    animation = character.clips[clip]
    frames = [character.posed_positions(clip, phase) for phase in np.linspace(0, 1, SAMPLES + 1)]
    if clip != "fall":
        frames += frames[1:]  # A touch may span the end of a loop.
    landed_at, slide = frames[0], 0.0
    was_down = np.zeros(len(landed_at), dtype=bool)
    for index, frame in enumerate(frames):
        travelled = frame + FORWARD * animation.speed * animation.seconds * index / SAMPLES
        is_down = frame[:, 1] < touching
        landed_at = np.where((is_down & was_down)[:, None], landed_at, travelled)
        slide = max(slide, float(norm((travelled - landed_at)[:, ::2]).max()))
        was_down = is_down
    return Contact(slide, max(0.0, -min(float(frame[:, 1].min()) for frame in frames)))


def rest(character: Character) -> Rest:
    end = character.posed_positions("fall", 1)
    areas = norm(area_normals(end, character.triangles))
    centre = np.average(end[character.triangles].mean(axis=1), axis=0, weights=areas)
    last_movement = furthest_apart(character.posed_positions("fall", 0.9), end)
    return Rest(float(end[:, 1].max()), float(norm(centre[::2])), last_movement)


def open_edges(character: Character) -> int:
    """How many edges lack exactly two triangles, once vertices in the same place are joined."""
    _, joined = np.unique(character.positions, axis=0, return_inverse=True)
    corners = joined.ravel()[character.triangles]
    edges = np.sort(np.c_[corners.ravel(), np.roll(corners, 1, axis=1).ravel()], axis=1)
    return int((np.unique(edges, axis=0, return_counts=True)[1] != 2).sum())


def furthest_apart(a: Array, b: Array) -> float:
    return float(norm(a - b).max())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m characters.measure", description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    for character in map(Character, parser.parse_args().files):
        print(f"{character.name}: {character.height:.2f} m, {len(character.triangles)} triangles")
        for clip, animation in character.clips.items():
            found = contact(character, clip)
            millimetres = f"slides {found.slide * 1e3:4.1f}, sinks {found.sinking * 1e3:4.1f}"
            print(f"  {clip:9} {animation.speed:.2f} m/s, {millimetres}")
        end, near_ground = rest(character), contact(character, "fall", touching=0.01)
        print(f"  the fall slides {near_ground.slide * 1e3:.1f} within 10 of the ground,", end=" ")
        print(f"and ends {end.height * 1e3:.0f} high and {end.distance * 1e3:.0f} away")


if __name__ == "__main__":
    main()
