"""Reads back and plays the files that this tool writes, so that previews and tests see what the renderer sees."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from characters.maths import Array, Indices, unit

COMPONENTS = {5126: "<f4", 5123: "<u2"}


@dataclass(frozen=True)
class Animation:
    seconds: float
    speed: float
    hips: Array
    """Indexed by key. The keys are evenly spaced."""
    rotations: Array
    """Quaternions relative to the parent, indexed by key and joint."""


class Character:
    """A file's primitives as one mesh, with its skeleton and clips."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (text_length,) = struct.unpack_from("<I", data, 12)
        self.name = path.stem
        self.document: dict[str, Any] = json.loads(data[20 : 20 + text_length])
        self.binary = data[28 + text_length :]

        primitives = self.document["meshes"][0]["primitives"]

        def attribute(name: str) -> NDArray[Any]:
            return np.vstack([self.read(primitive["attributes"][name]) for primitive in primitives])

        self.positions: Array = attribute("POSITION")
        self.normals: Array = attribute("NORMAL")
        self.colours: Array = attribute("COLOR_0")
        self.joints: Indices = attribute("JOINTS_0")
        self.weights: Array = attribute("WEIGHTS_0")
        counts = [len(self.read(primitive["attributes"]["POSITION"])) for primitive in primitives]
        firsts = np.cumsum([0, *counts])
        indices = [self.read(primitive["indices"]) + first for primitive, first in zip(primitives, firsts)]
        self.triangles: Indices = np.vstack(indices).reshape(-1, 3)
        self.materials: Indices = np.repeat([primitive["material"] for primitive in primitives], counts)
        self.palettes: dict[str, list[str]] = {m["name"]: m["extras"]["palette"] for m in self.document["materials"]}

        self.inverse_binds = self.read(self.document["skins"][0]["inverseBindMatrices"]).reshape(-1, 4, 4).mT
        self.clips = {clip["name"]: self.read_clip(clip) for clip in self.document["animations"]}

    @property
    def height(self) -> float:
        return float(self.positions[:, 1].max())

    def read(self, index: int) -> NDArray[Any]:
        accessor = self.document["accessors"][index]
        view = self.document["bufferViews"][accessor["bufferView"]]
        data = self.binary[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]
        values = np.frombuffer(data, COMPONENTS[accessor["componentType"]]).reshape(accessor["count"], -1)
        return values.astype(float if values.dtype.kind == "f" else np.int64)

    def read_clip(self, clip: dict[str, Any]) -> Animation:
        hips, *rotations = (self.read(sampler["output"]) for sampler in clip["samplers"])
        seconds = float(self.read(clip["samplers"][0]["input"]).max())
        return Animation(seconds, clip["extras"]["speed"], hips, np.stack(rotations, axis=1))

    def skinning(self, clip: str, phase: float) -> Array:
        """A matrix for each vertex, at a phase from 0 to 1."""
        animation = self.clips[clip]
        between = phase * (len(animation.hips) - 1)
        key = min(int(between), len(animation.hips) - 2)

        def blended(track: Array) -> Array:
            return np.asarray(track[key] + (track[key + 1] - track[key]) * (between - key))

        nodes = self.document["nodes"][: len(self.inverse_binds)]
        matrices = np.tile(np.eye(4), (len(nodes), 1, 1))
        matrices[:, :3, :3] = Rotation.from_quat(blended(animation.rotations)).as_matrix()
        matrices[:, :3, 3] = [blended(animation.hips), *(node["translation"] for node in nodes[1:])]
        for index, node in enumerate(nodes):  # Parents come first.
            for child in node.get("children", ()):
                matrices[child] = matrices[index] @ matrices[child]
        return np.asarray(np.einsum("vw,vwij->vij", self.weights, (matrices @ self.inverse_binds)[self.joints, :3]))

    def posed_positions(self, clip: str, phase: float) -> Array:
        matrices = self.skinning(clip, phase)
        return np.asarray(np.einsum("vij,vj->vi", matrices[..., :3], self.positions) + matrices[..., 3])

    def posed_normals(self, clip: str, phase: float) -> Array:
        return unit(np.einsum("vij,vj->vi", self.skinning(clip, phase)[..., :3], self.normals))
