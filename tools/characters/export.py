"""Writes a person as a binary glTF file."""

import json
import struct
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from characters.meshing.mesh import Mesh
from characters.meshing.weights import MOST_WEIGHTS
from characters.motion.rig import Clip
from characters.palettes import Material, linear
from characters.person import Person
from characters.skeleton import Joint, skeleton

Json = dict[str, Any]

FLOAT, SHORT = "<f4", "<u2"
COMPONENT_TYPES = {FLOAT: 5126, SHORT: 5123}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
MOST_MATERIALS, MOST_COLOURS = 6, 16
GLOSSY = (Material.SKIN, Material.HAIR, Material.SHOES)


class Buffer:
    """The binary chunk, and the views and accessors that describe it."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, values: ArrayLike, component: str = FLOAT, target: int | None = None, bounds: bool = False) -> int:
        """Returns the index of the accessor."""
        array = np.ascontiguousarray(values, component)
        rows = array.reshape(len(array), -1)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        accessor: Json = {
            "bufferView": len(self.views),
            "componentType": COMPONENT_TYPES[component],
            "count": len(rows),
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]],
        }
        if bounds:
            accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        self.views.append(view | {"target": target} if target else view)
        self.accessors.append(accessor)
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        return len(self.accessors) - 1


def to_glb(person: Person, mesh: Mesh, clips: Sequence[Clip]) -> bytes:
    buffer, joints = Buffer(), skeleton(person.build)
    materials = [material for material in Material if material.value in mesh.materials]
    if len(materials) > MOST_MATERIALS:
        raise ValueError(f"{person.name} wears {len(materials)} materials, but may wear at most {MOST_MATERIALS}")
    inverse_binds = np.tile(np.eye(4), (len(joints), 1, 1))
    inverse_binds[:, 3, :3] = [-joint.position for joint in joints.values()]
    document = {
        "asset": {"version": "2.0", "extras": {"share": float(person.share)}},
        "scene": 0,
        "scenes": [{"nodes": [0, len(joints)]}],
        "nodes": [*(node(name, joints) for name in joints), {"name": person.name, "mesh": 0, "skin": 0}],
        "skins": [
            {"joints": list(range(len(joints))), "skeleton": 0, "inverseBindMatrices": buffer.add(inverse_binds)}
        ],
        "meshes": [{"primitives": [primitive(buffer, mesh, m) | {"material": i} for i, m in enumerate(materials)]}],
        "materials": [recolourable(person, material) for material in materials],
        "animations": [animation(buffer, clip, joints) for clip in clips],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    chunks = chunk(b"JSON", text + b" " * (-len(text) % 4)) + chunk(b"BIN\0", bytes(buffer.data))
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack("<I4s", len(data), kind) + data


def node(name: str, joints: Mapping[str, Joint]) -> Json:
    joint = joints[name]
    translation = joint.position - joints[joint.parent].position if joint.parent else joint.position
    children = [index for index, other in enumerate(joints.values()) if other.parent == name]
    return {"name": name, "translation": translation.tolist(), **({"children": children} if children else {})}


def primitive(buffer: Buffer, mesh: Mesh, material: Material) -> Json:
    triangles = mesh.triangles[mesh.materials[mesh.triangles[:, 0]] == material.value]
    used, indices = np.unique(triangles, return_inverse=True)
    joints = np.argsort(-mesh.weights[used], axis=1, kind="stable")[:, :MOST_WEIGHTS]
    weights = np.take_along_axis(mesh.weights[used], joints, axis=1)
    attributes = {
        "POSITION": buffer.add(mesh.positions[used], FLOAT, VERTEX_BUFFER, bounds=True),
        "NORMAL": buffer.add(mesh.normals[used], FLOAT, VERTEX_BUFFER),
        "COLOR_0": buffer.add(mesh.colours[used], FLOAT, VERTEX_BUFFER),
        "JOINTS_0": buffer.add(joints * (weights > 0), SHORT, VERTEX_BUFFER),
        "WEIGHTS_0": buffer.add(weights, FLOAT, VERTEX_BUFFER),
    }
    return {"attributes": attributes, "indices": buffer.add(indices.ravel(), SHORT, INDEX_BUFFER)}


def recolourable(person: Person, material: Material) -> Json:
    palette = person.palette(material)
    if len(palette) > MOST_COLOURS:
        raise ValueError(f"{person.name}'s {material} has {len(palette)} colours, but may have at most {MOST_COLOURS}")
    # Viewers that know nothing of palettes show this one.
    default = palette[zlib.crc32(f"{person.name} {material}".encode()) % len(palette)]
    surface = {
        "baseColorFactor": [*linear(default).round(5).tolist(), 1],
        "metallicFactor": 0,
        "roughnessFactor": 0.6 if material in GLOSSY else 0.9,
    }
    return {"name": material.value, "pbrMetallicRoughness": surface, "extras": {"palette": palette}}


def animation(buffer: Buffer, clip: Clip, joints: Mapping[str, Joint]) -> Json:
    times = buffer.add(np.linspace(0, clip.seconds, len(clip.poses)), bounds=True)
    targets: list[Json] = [{"node": 0, "path": "translation"}]
    outputs = [buffer.add([pose.hips for pose in clip.poses])]
    for index, (name, joint) in enumerate(joints.items()):
        parents = [pose.rotations[joint.parent] if joint.parent else np.eye(3) for pose in clip.poses]
        keys = Rotation.from_matrix(
            [parent.T @ pose.rotations[name] for parent, pose in zip(parents, clip.poses)]
        ).as_quat()
        # A quaternion and its negative are the same rotation, but blending between them goes the long way round.
        keys[1:] *= np.cumprod(np.sign((keys[1:] * keys[:-1]).sum(axis=1)))[:, None]
        targets.append({"node": index, "path": "rotation"})
        outputs.append(buffer.add(keys))
    return {
        "name": clip.name,
        "samplers": [{"input": times, "output": output} for output in outputs],
        "channels": [{"sampler": index, "target": target} for index, target in enumerate(targets)],
        "extras": {"speed": round(clip.speed, 4)},
    }
