"""Draws .glb files as a contact sheet, or one of their clips as strips of frames."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from characters.palettes import linear
from characters.playback import Character
from characters.raster import Camera, draw

FRAMES = 10


def picture(character: Character, camera: Camera, clip: str, phase: float, colouring: int = 0) -> Image.Image:
    chooser = random.Random(f"{character.name} {colouring}")
    picks = np.array([linear(chooser.choice(palette)) for palette in character.palettes.values()])
    positions, normals = character.posed_positions(clip, phase), character.posed_normals(clip, phase)
    return draw(camera, positions, normals, character.colours * picks[character.materials], character.triangles)


def contact_sheet(characters: Sequence[Character]) -> list[list[Image.Image]]:
    """A column for each person: standing, face, walking away and running, in three colourings."""
    columns = []
    for character in characters:
        standing = picture(character, Camera(250, 560, 2.05, 0.95, yaw=-15), "idle", 0)
        ImageDraw.Draw(standing).text((6, 4), character.name, fill="black", font_size=16)
        face = picture(character, Camera(250, 280, 0.42, character.height - 0.18, yaw=-22, tilt=2), "idle", 0)
        walking = picture(character, Camera(250, 440, 2.05, 0.95, yaw=140), "walk", 0, colouring=1)
        running = picture(character, Camera(250, 440, 2.05, 0.95, yaw=50), "run", 0.35, colouring=2)
        columns.append([standing, face, walking, running])
    return [list(row) for row in zip(*columns)]


def strips(characters: Sequence[Character], clip: str, yaw: float) -> list[list[Image.Image]]:
    """A row of frames for each person."""
    camera = Camera(280, 280, 2.3, 0.85, yaw) if clip == "fall" else Camera(200, 340, 2.05, 0.95, yaw)
    phases = np.linspace(0, 1, FRAMES, endpoint=clip == "fall")
    return [[picture(character, camera, clip, phase) for phase in phases] for character in characters]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m characters.preview", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT.png")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--clip", choices=("idle", "walk_slow", "walk", "run", "wave", "fall"))
    parser.add_argument("--yaw", type=float, default=70, help="degrees from the front, for a clip (default: 70)")
    arguments = parser.parse_args()
    characters = [Character(path) for path in arguments.files]
    rows = strips(characters, arguments.clip, arguments.yaw) if arguments.clip else contact_sheet(characters)
    Image.fromarray(np.vstack([np.hstack([np.asarray(cell) for cell in row]) for row in rows])).save(arguments.out)


if __name__ == "__main__":
    main()
