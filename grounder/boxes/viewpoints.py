"""The way that the speaker imagines looking. It is a hidden variable, which each factor that needs it sums over."""

from typing import NamedTuple

import numpy as np

from grounder.boxes.landmarks import landmarks
from grounder.candidates import Candidates, Features, Floats, Spots, nearest
from grounder.factors.context import Context, seen_from
from grounder.meaning import Family, Trait

HEADINGS = np.exp(2j * np.pi * np.arange(8) / 8)
IN_VIEW = 0.9  # radians to either side of the robot's heading
COMPANY = 4  # how many of its like are taken in along with a thing
WALL = Trait(Family.KIND, "wall")
_SEEN_END_ON = ("bed", "toilet")


class Sights(NamedTuple):
    """What is looked at, as boxes on the floor."""

    spots: Spots
    halves: Spots
    is_end_on: Floats


class Views(NamedTuple):
    """The last axis is over headings."""

    headings: Spots
    prior: Floats
    features: Features
    sights: Spots


def views_of_candidates(context: Context) -> Views:
    """One row for each candidate."""
    for stated in context.phrase.having(Family.VIEWPOINT):
        marks = landmarks(context, stated.landmarks[0]) if stated.landmarks else None
        if not marks or stated.landmarks[0].having(Family.KIND)[:1] == [WALL]:
            return _views(context, _with_their_like(context), "facing")
        rows = np.arange(context.candidates.total)
        merit = np.log(marks.fit + 1e-30) - 0.5 * np.log(marks.apart.reach)
        things = Candidates(*(np.broadcast_to(one, merit.shape + one.shape[2:]) for one in marks.things))
        best = things.take((rows, merit.argmax(axis=1)))
        if not stated.landmarks[0].is_plural:
            return _views(context, _sights(best), stated.symbol)
        is_beside = (marks.fit > 0.3 * marks.fit.max()) & (np.abs(things.spots - best.spots[:, None]) < 3)
        return _views(context, _hulls(things, is_beside | (things.spots == best.spots[:, None])), stated.symbol)
    return _unless_in_view(context, _with_their_like(context), context.candidates.spots[context.fit > 0.3])


def views_of_landmarks(context: Context, marks: Candidates) -> Views:
    """For each candidate and landmark. With no word on it, one looks at the landmark."""
    if context.phrase.having(Family.VIEWPOINT):
        headings, prior, features, sights = views_of_candidates(context)
        return Views(headings[:, None], prior[:, None], {k: v[:, None] for k, v in features.items()}, sights[:, None])
    return _unless_in_view(context, _sights(marks), marks.spots)


def _unless_in_view(context: Context, sights: Sights, spots: Spots) -> Views:
    """If the robot is looking at the things already, left and right are its own."""
    robot = context.viewer
    if (np.abs(np.angle(seen_from(robot, spots))) > IN_VIEW).any():
        return _views(context, sights, "facing")
    sight = np.exp(1j * np.angle(sights.spots - complex(robot.x, robot.y)))[..., None]
    return Views(sight, np.zeros(sight.shape), {}, sights.spots)


def _views(context: Context, sights: Sights, stance: str) -> Views:
    """People stand on the open floor, and see a thing broadside on, with the wall behind it."""
    spots, halves = sights.spots[..., None], sights.halves[..., None]
    bounds = context.scene.interior().bounds(sights.spots.ravel())
    low, high, centre = (one.reshape(spots.shape) for one in (*bounds, bounds.centre))
    depth = np.abs(HEADINGS.real) * halves.real + np.abs(HEADINGS.imag) * halves.imag
    width = np.roll(depth, 2, axis=-1)
    with np.errstate(divide="ignore"):
        runs = [
            np.where(part(HEADINGS) > 0, part(high - spots), part(spots - low)).clip(1e-3) / np.abs(part(HEADINGS))
            for part in (np.real, np.imag)
        ]
    beyond = np.maximum(np.minimum(*runs) - depth, 0)
    outward = spots - centre
    end_on = (depth - width) / (depth + width + 1e-6)
    features = {
        "inward": -np.real(outward / HEADINGS) / (np.abs(outward) + 0.7),
        "no_wall_behind": np.tanh(beyond / 0.8),
        "no_room_in_front": np.exp(-np.roll(beyond, 4, axis=-1) / 0.6),
        "end_on": end_on * (1 - 2 * sights.is_end_on[..., None]),
        "askew": np.arange(len(HEADINGS)) % 2 + 0 * depth,
    }
    features = {f"box.view.{name}": value for name, value in features.items()}
    headings = HEADINGS + 0 * depth
    if stance == "away":
        headings = -headings
        toward = np.average(context.candidates.spots, weights=context.fit) - spots
        features["box.view.back_to_them"] = -np.real(toward / headings) / (np.abs(toward) + 0.7)
    # The chances must sum to one. So each feature is counted from its mean, and the prior makes up the difference.
    merit = sum(context.scene.weights[name] * value for name, value in features.items())
    chance = np.exp(merit - np.logaddexp.reduce(merit, axis=-1, keepdims=True))
    features = {name: value - (chance * value).sum(axis=-1, keepdims=True) for name, value in features.items()}
    prior = np.log(chance) - merit + (chance * merit).sum(axis=-1, keepdims=True)
    return Views(headings, prior, features, sights.spots)


def _sights(things: Candidates) -> Sights:
    is_end_on = np.reshape([thing.kind in _SEEN_END_ON for thing in things.things.flat], things.spots.shape)
    return Sights(things.spots, things.halves[..., 0] + 1j * things.halves[..., 1], 1.0 * is_end_on)


def _with_their_like(context: Context) -> Sights:
    """Each candidate together with its nearest rivals."""
    candidates = context.candidates
    rivals = candidates.take(context.fit > 0.1)
    around = rivals.take(nearest(candidates.spots, rivals.spots, COMPANY + 1))
    reach = np.abs(around.spots - candidates.spots[:, None])
    nearest_other = np.where(reach > 0, reach, np.inf).min(axis=1, keepdims=True)
    return _hulls(around, reach <= 2.2 * nearest_other + 0.3)


def _hulls(things: Candidates, is_member: Floats) -> Sights:
    """The box round the members of each row."""
    centres = np.stack([things.spots.real, things.spots.imag], axis=-1)
    low = np.where(is_member[..., None], centres - things.halves[..., :2], np.inf).min(axis=1) @ [1, 1j]
    high = np.where(is_member[..., None], centres + things.halves[..., :2], -np.inf).max(axis=1) @ [1, 1j]
    return Sights((low + high) / 2, (high - low) / 2, np.zeros(len(low)))
