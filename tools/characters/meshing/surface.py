"""A closed surface of labelled triangles: finding it in a field, and cutting borders into it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import ndimage, sparse
from skimage import measure

from characters.maths import Array, Flags, Indices, ease, ramp

CELL = 0.006
"""The grid's spacing below the neck, in metres."""
HEAD_CELL = 0.0024
NECK = (1.46, 1.57)
"""The heights between which the grid narrows."""
HALF_COLUMNS = 104
BLOCK = 4
"""Cells along the side of a block, which is skipped if it is far from the surface."""


@dataclass(frozen=True)
class Surface:
    vertices: Array
    triangles: Indices
    labels: Indices
    """One for each triangle."""

    def neighbours(self) -> Any:
        """A sparse matrix with a 1 for each pair of vertices that share an edge."""
        starts, ends = self.triangles.ravel(), np.roll(self.triangles, -1, axis=1).ravel()
        return sparse.csr_matrix((np.ones(len(starts)), (starts, ends)), (len(self.vertices),) * 2)

    def touching(self, triangles: Flags) -> Flags:
        """Which vertices belong to any of the triangles."""
        return np.isin(np.arange(len(self.vertices)), self.triangles[triangles])


def polygonise(distance: Callable[[Array], Array], height: float) -> Surface:
    """Marching cubes, keeping the largest shell."""
    levels = [-0.0205]
    while levels[-1] < height or len(levels) % BLOCK != 1:
        levels.append(levels[-1] + CELL + (HEAD_CELL - CELL) * ease(*NECK, levels[-1]))

    def cell_size(y: Array) -> Array:
        return CELL + (HEAD_CELL - CELL) * ramp(*NECK, y)

    def place(cells: Array) -> Array:
        y = np.interp(cells[1], np.arange(len(levels)), levels)
        return np.stack([(cells[0] - HALF_COLUMNS) * cell_size(y), y, (cells[2] - HALF_COLUMNS) * cell_size(y)])

    shape = (2 * HALF_COLUMNS + 1, len(levels), 2 * HALF_COLUMNS + 1)
    blocks = np.array(np.meshgrid(*(np.arange(0, size, BLOCK) for size in shape), indexing="ij"))
    coarse = distance(place(blocks.reshape(3, -1).astype(float))).reshape(blocks.shape[1:])
    grid = coarse[np.ix_(*((np.arange(size) + BLOCK // 2) // BLOCK for size in shape))]
    near = np.nonzero(abs(grid) < (BLOCK + 0.5) * cell_size(np.array(levels))[:, None])
    grid[near] = distance(place(np.array(near, dtype=float)))

    air, _ = ndimage.label(grid > 0)
    grid[(grid > 0) & (air != air[0, 0, 0])] = -1e-3  # Fills closed pockets between layers.
    grid[abs(grid) < 2e-5] = 2e-5  # A zero at a grid point would give triangles with no area.
    marching_cubes: Any = measure.marching_cubes
    cells, triangles, _, _ = marching_cubes(grid, 0)
    return largest_shell(Surface(place(cells.T.astype(float)).T, triangles, np.zeros(len(triangles), dtype=np.int64)))


def largest_shell(surface: Surface) -> Surface:
    _, shells = sparse.csgraph.connected_components(surface.neighbours())
    kept = shells[surface.triangles[:, 0]] == np.bincount(shells).argmax()
    used, triangles = np.unique(surface.triangles[kept], return_inverse=True)
    return Surface(surface.vertices[used], triangles.reshape(-1, 3), surface.labels[kept])


def cut(surface: Surface, fields: Array, outline: Array, where: Flags, label: int) -> tuple[Surface, Array]:
    """Labels what is inside an outline and among the triangles `where`, making its border real edges.

    `outline` and `fields` have a row for each vertex. The fields are returned with rows for the new vertices.
    """
    count = len(surface.vertices)
    inside = outline[surface.triangles] < 0
    crossed = inside.any(axis=1) & ~inside.all(axis=1)
    labels = np.where(inside.all(axis=1) & where, label, surface.labels)

    # A crossed triangle has its tip alone on one side of the outline, and its base on the other.
    tip_inside = inside[crossed].sum(axis=1) == 1
    first = (inside[crossed] == tip_inside[:, None]).argmax(axis=1)
    tip, left, right = (surface.triangles[crossed][np.arange(len(first)), (first + i) % 3] for i in range(3))
    edges = [np.minimum(tip, corner) * count + np.maximum(tip, corner) for corner in (left, right)]
    distinct, crossings = np.unique(edges, return_inverse=True)
    on_left, on_right = crossings.reshape(2, -1) + count
    start, end = np.divmod(distinct, count)
    along = np.clip(outline[start] / (outline[start] - outline[end]), 0.02, 0.98)[:, None]

    def extended(rows: Array) -> Array:
        return np.vstack([rows, rows[start] + (rows[end] - rows[start]) * along])

    pieces = [np.c_[tip, on_left, on_right], np.c_[on_left, left, right], np.c_[on_left, right, on_right]]
    tips, bases = (np.where(side & where[crossed], label, labels[crossed]) for side in (tip_inside, ~tip_inside))
    triangles = np.vstack([surface.triangles[~crossed], *pieces])
    labels = np.concatenate([labels[~crossed], tips, bases, bases])
    return Surface(extended(surface.vertices), triangles, labels), extended(fields)
