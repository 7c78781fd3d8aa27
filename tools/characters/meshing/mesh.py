"""The stages from a person's layers to a finished mesh."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from characters.maths import Array, Indices, ramp
from characters.meshing import shading
from characters.meshing.simplify import simplify
from characters.meshing.surface import Surface, cut, polygonise
from characters.meshing.weights import skin_weights
from characters.palettes import Material
from characters.person import Person
from characters.sculpt.body import Body
from characters.sculpt.build import KNEE_HEIGHT, TO_ELBOW
from characters.sculpt.layers import Binding, Layer, Tint

TRIANGLES = 5000
OUTER_LAYER_BIAS = 0.0004
"""Where two layers all but coincide, the outer one wins by this many metres."""


@dataclass(frozen=True)
class Mesh:
    """At its final size, with vertices doubled along colour borders. All but `triangles` have a row per vertex."""

    triangles: Indices
    positions: Array
    normals: Array
    colours: Array
    materials: NDArray[np.str_]
    weights: Array


@dataclass(frozen=True)
class Patch:
    """What a triangle's label stands for: a layer, or a mark on one."""

    layer: int
    material: Material
    tint: Tint
    binding: Binding
    is_mark: bool


def make_mesh(person: Person) -> Mesh:
    face = person.build.face
    surface = polygonise(person.distance, height=face.eye_height + 0.17 * face.size)
    surface, patches = cut_borders(person, surface)
    surface = simplify(surface, importance(person, surface, patches), TRIANGLES)
    surface.vertices[:, 1] = np.maximum(surface.vertices[:, 1], 0)
    bound = {kind: np.array([patch.binding == kind for patch in patches])[surface.labels] for kind in Binding}
    weights = skin_weights(person.build, surface, {kind: surface.touching(bound[kind]) for kind in Binding})

    # Each patch gets its own copy of the vertices on its border.
    count = len(surface.vertices)
    copies, corners = np.unique(surface.labels[:, None] * count + surface.triangles, return_inverse=True)
    labels, originals = np.divmod(copies, count)
    vertices, triangles = surface.vertices[originals], corners.reshape(-1, 3)

    materials = np.array([patch.material.value for patch in patches])[labels]
    tints = np.array([np.ones(3) * patch.tint for patch in patches])[labels]
    normals = shading.normals(person, vertices, triangles, np.array([patch.layer for patch in patches])[labels])
    colours = tints * shading.shade(person, vertices, normals, materials == Material.SKIN.value)
    return Mesh(triangles, person.build.final_size(vertices), normals, colours, materials, weights[originals])


def cut_borders(person: Person, surface: Surface) -> tuple[Surface, list[Patch]]:
    """Labels each triangle with its patch: first the layer that it lies on, then any marks on that layer."""

    def solids_then_outlines(layers: list[Layer]) -> list[Array]:
        return [layer.solid() for layer in layers] + [mark.outline for layer in layers for mark in layer.marks]

    fields = person.sample(surface.vertices.T, solids_then_outlines).T
    layers = person.layers(np.zeros((3, 1)))
    patches = [Patch(i, layer.material, layer.tint, layer.binding, is_mark=False) for i, layer in enumerate(layers)]
    for i in range(1, len(layers)):
        outermost = fields[:, i] - fields[:, :i].min(axis=1) - OUTER_LAYER_BIAS
        surface, fields = cut(surface, fields, outermost, surface.labels >= 0, i)
    for i, layer in enumerate(layers):
        for mark in layer.marks:
            on_layer = np.array([patch.layer == i for patch in patches])[surface.labels]
            surface, fields = cut(surface, fields, fields[:, len(patches)], on_layer, len(patches))
            patches.append(Patch(i, mark.material or layer.material, mark.tint, layer.binding, is_mark=True))
    return surface, patches


def importance(person: Person, surface: Surface, patches: list[Patch]) -> Array:
    """Spends triangles where people look, and where the mesh bends."""
    body = Body(person.build, surface.vertices.T)
    x, y, z, down_arm = body.x, body.y, body.z, body.arm_space[1]
    shoulders = 2 * ramp(1.36, 1.42, y)
    head = ramp(1.48, 1.56, y) * (7 + 16 * ramp(0.03, 0.07, z)) / person.build.face.size**2.5
    hands_and_elbows = 1.5 * ramp(0.5, 0.55, down_arm) + 2 * ramp(0.09, 0.03, abs(down_arm - TO_ELBOW))
    knees = 2 * ramp(0.12, 0.04, abs(y - KNEE_HEIGHT))
    in_skirt = surface.touching(np.array([patch.binding == Binding.SKIRT for patch in patches])[surface.labels])
    between_thighs = 5 * in_skirt * ramp(0.95, 0.8, y) * ramp(0.12, 0.06, x)
    total = 1 + shoulders + head + hands_and_elbows * ((x > 0.24) & (y > 0.7)) + knees + between_thighs

    on_features = np.array([patch.is_mark and patch.layer == 0 for patch in patches])[surface.labels]
    return np.asarray(total * np.where(surface.touching(on_features), 8, 1))
