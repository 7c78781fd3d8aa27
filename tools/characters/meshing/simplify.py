"""Edge collapse that keeps a surface closed, its colour borders in place and its triangles even.

Garland and Heckbert, "Surface simplification using quadric error metrics", SIGGRAPH 1997. Edges collapse in batches,
so that NumPy does the work.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from characters.maths import Array, Flags, Indices, area_normals, cross, dot, norm, unit
from characters.meshing.surface import Surface

PULL_TO_OLD_POSITION = 0.0015
"""Weak, but enough to prevent slivers."""
PULL_TO_BORDER = 0.03
LEAST_NORMAL_AGREEMENT = 0.35
"""The cosine of the furthest that a collapse may turn a triangle."""


@dataclass(frozen=True)
class Edges:
    starts: Indices
    ends: Indices
    triangles: Indices
    """The two beside each edge."""
    on_border: Flags

    @staticmethod
    def of(surface: Surface) -> "Edges":
        starts, ends = surface.triangles.ravel(), np.roll(surface.triangles, -1, axis=1).ravel()
        keys = np.minimum(starts, ends) * len(surface.vertices) + np.maximum(starts, ends)
        halves = np.argsort(keys, kind="stable").reshape(-1, 2)
        labels = surface.labels[halves // 3]
        return Edges(starts[halves[:, 0]], ends[halves[:, 0]], halves // 3, labels[:, 0] != labels[:, 1])

    def vertices(self, chosen: Indices | Flags) -> Indices:
        return np.concatenate([self.starts[chosen], self.ends[chosen]])


def simplify(surface: Surface, importance: Array, budget: int) -> Surface:
    """Leaves at most `budget` triangles. `importance` scales the cost of moving each vertex."""
    random = np.random.default_rng(1)
    quadrics = initial_quadrics(surface) * importance[:, None, None]
    while (excess := len(surface.triangles) - budget) > 0:
        edges = Edges.of(surface)
        merged = quadrics[edges.starts] + quadrics[edges.ends]
        targets = np.linalg.solve(merged[:, :3, :3], -merged[:, :3, 3:])[..., 0].astype(float)
        costs = dot(merged[:, 3, :3], targets) + merged[:, 3, 3]

        # An edge from one border across to another would pinch off the patch between them.
        on_border = np.bincount(edges.vertices(edges.on_border), minlength=len(quadrics)) > 0
        costs += 1e3 * (on_border[edges.starts] & on_border[edges.ends] & ~edges.on_border)

        pool_share = 0.4 if excess > 3 * budget else 0.1
        cheapest = np.argsort(costs, kind="stable")[: int(len(costs) * pool_share)]
        chosen = independent(surface, edges, random.permutation(cheapest))
        chosen = without_flips(surface, edges, chosen, targets)[: (excess + 1) // 2]
        if not len(chosen):
            raise ValueError(f"no edge can collapse, with {excess} triangles too many")
        quadrics[edges.starts[chosen]] = merged[chosen]
        surface, kept = collapse(surface, edges.starts[chosen], edges.ends[chosen], targets[chosen])
        quadrics = quadrics[kept]
    return surface


def initial_quadrics(surface: Surface) -> Array:
    vertices, count = surface.vertices, len(surface.vertices)
    quadrics = np.zeros((count, 16))

    def add_planes(normals: Array, corners: Indices, weights: Array) -> None:
        planes = np.c_[normals, -dot(normals, vertices[corners[:, 0]])]
        squares = (planes[:, :, None] * planes[:, None]).reshape(-1, 16) * weights[:, None]
        for corner in corners.T:
            owners = sparse.csr_matrix((np.ones(len(corner)), (corner, np.arange(len(corner)))), (count, len(corner)))
            quadrics[:] += owners @ squares

    normals = area_normals(vertices, surface.triangles)
    areas = norm(normals) + 1e-12
    add_planes(unit(normals), surface.triangles, areas)

    vertex_areas = np.bincount(surface.triangles.ravel(), areas.repeat(3)).astype(float)
    for axis in np.eye(3):
        add_planes(np.tile(axis, (count, 1)), np.arange(count)[:, None], vertex_areas * PULL_TO_OLD_POSITION)

    edges = Edges.of(surface)
    border = np.c_[edges.starts, edges.ends][edges.on_border]
    along = vertices[border[:, 0]] - vertices[border[:, 1]]
    for beside in edges.triangles[edges.on_border].T:
        add_planes(unit(cross(along, normals[beside])), border, norm(along) * PULL_TO_BORDER)
    return quadrics.reshape(-1, 4, 4)


def independent(surface: Surface, edges: Edges, pool: Indices) -> Indices:
    """Edges from the pool, earliest first, that share no triangle and leave the surface a manifold."""
    neighbours, count = surface.neighbours(), len(surface.vertices)
    rounds = []
    for _ in range(4):
        rank, best_nearby = np.arange(len(pool)), np.full(count, len(pool))
        np.minimum.at(best_nearby, edges.vertices(pool), np.tile(rank, 2))
        np.minimum.at(best_nearby, surface.triangles.ravel(), best_nearby[surface.triangles].min(axis=1).repeat(3))
        rounds.append(pool[(best_nearby[edges.starts[pool]] == rank) & (best_nearby[edges.ends[pool]] == rank)])
        busy = neighbours @ np.bincount(edges.vertices(rounds[-1]), minlength=count) > 0
        pool = pool[~busy[edges.starts[pool]] & ~busy[edges.ends[pool]]]
    chosen = np.concatenate(rounds)
    shared = neighbours[edges.starts[chosen]].multiply(neighbours[edges.ends[chosen]]).sum(axis=1)
    return np.asarray(chosen[np.ravel(shared) == 2])


def without_flips(surface: Surface, edges: Edges, chosen: Indices, targets: Array) -> Indices:
    mover, moved = np.full(len(surface.vertices), -1), surface.vertices.copy()
    mover[edges.vertices(chosen)] = np.tile(chosen, 2)
    moved[edges.vertices(chosen)] = np.tile(targets[chosen], (2, 1))
    stretched = surface.triangles[(mover[surface.triangles] >= 0).sum(axis=1) == 1]
    agreement = dot(unit(area_normals(surface.vertices, stretched)), unit(area_normals(moved, stretched)))
    return np.setdiff1d(chosen, mover[stretched[agreement < LEAST_NORMAL_AGREEMENT]].max(axis=1))


def collapse(surface: Surface, starts: Indices, ends: Indices, targets: Array) -> tuple[Surface, Indices]:
    """Merges each end into its start, at its target. Also returns the old indices of the vertices that are left."""
    vertices, merged_into = surface.vertices.copy(), np.arange(len(surface.vertices))
    vertices[starts], merged_into[ends] = targets, starts
    triangles = merged_into[surface.triangles]
    alive = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    kept, triangles = np.unique(triangles[alive], return_inverse=True)
    return Surface(vertices[kept], triangles.reshape(-1, 3), surface.labels[alive]), kept
