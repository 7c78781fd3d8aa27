"""Writes a .glb file for each person."""

import argparse
from pathlib import Path

from characters.export import to_glb
from characters.meshing.mesh import make_mesh
from characters.motion.fall import Fall
from characters.motion.gaits import GAITS
from characters.motion.rig import Rig
from characters.motion.standing import idle, wave
from characters.motion.stride import Stride
from characters.people import PEOPLE
from characters.person import Person


def make(person: Person) -> bytes:
    mesh, rig = make_mesh(person), Rig(person)
    gaits = [Stride(rig, gait).clip() for gait in GAITS]
    return to_glb(person, mesh, [idle(rig), *gaits, wave(rig), Fall(rig, mesh).clip()])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m characters", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="OUT_DIR")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(PEOPLE)} (default: all)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in PEOPLE]:
        parser.error(f"nobody is called {unknown[0]}: choose from {', '.join(PEOPLE)}")

    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.names or PEOPLE:
        path = arguments.folder / f"{name}.glb"
        size = path.write_bytes(make(PEOPLE[name]))
        print(f"{path}: {size / 1000:.0f} kB", flush=True)


if __name__ == "__main__":
    main()
