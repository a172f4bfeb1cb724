"""Where rays enter the unit box, ball and rod, which span -1 to 1 on each axis.

Each function takes an origin (3) and rays (3, ...). It gives the distance along each ray, which is NaN or not
positive for a miss, and the surface's unnormalised normal (3, ...).
"""

import numpy as np

from world.perception.frame import Floats

Hits = tuple[Floats, Floats]


def box(origin: Floats, rays: Floats) -> Hits:
    start = origin[:, None, None]
    entries = (-np.copysign(np.float32(1), rays) - start) / rays
    exits = entries + 2 / np.abs(rays)
    near = entries.max(axis=0)
    return np.where(near <= exits.min(axis=0), near, np.nan), -np.sign(rays) * (entries == near)


def ball(origin: Floats, rays: Floats) -> Hits:
    near = _first_root((rays * rays).sum(axis=0), np.einsum("i,ijk->jk", origin, rays), origin @ origin - 1)
    return near, origin[:, None, None] + near * rays


def rod(origin: Floats, rays: Floats, taper: float) -> Hits:
    """Along z, with a radius of 1 at the bottom and `taper` at the top."""
    (x, y, z), (dx, dy, dz) = origin, rays
    slope = (taper - 1) / 2
    radius, growth = 1 + slope * (z + 1), slope * dz
    side = _first_root(dx * dx + dy * dy - growth**2, x * dx + y * dy - radius * growth, x * x + y * y - radius**2)
    side[np.abs(z + side * dz) > 1] = np.nan
    normal = np.array([x + side * dx, y + side * dy, -slope * (radius + side * growth)])
    if abs(z) > 1:
        end = (np.sign(z) - z) / dz
        on_end = (x + end * dx) ** 2 + (y + end * dy) ** 2 <= (taper if z > 0 else 1) ** 2
        side = np.where(on_end, end, side)
        normal[:2, on_end], normal[2, on_end] = 0, np.sign(z)
    return side, normal


def _first_root(a: Floats, half_b: Floats, c: Floats) -> Floats:
    root: Floats = (-half_b - np.sqrt(half_b * half_b - a * c)) / a
    return root
