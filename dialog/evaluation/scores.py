"""A corpus's figures, from its verdicts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from statistics import fmean
from typing import Any

from dialog.evaluation.judging import Judgement

SURE = 0.9
EDGES = (0.0, 0.3, 0.5, 0.7, 0.9, 0.97, 1.0)


def figures(verdicts: list[Judgement]) -> dict[str, Any]:
    found: dict[str, Any] = {"lines": len(verdicts), "right": _right(verdicts)}
    references = [verdict for verdict in verdicts if verdict.confidence is not None]
    if references:
        sure = [verdict for verdict in references if (verdict.confidence or 0) >= SURE]
        found |= {"sure": len(sure) / len(references), "right_when_sure": _right(sure)}
        found["calibration"] = bands = _calibration(references)
        gaps = (band["lines"] * abs(band["right"] - band["confidence"]) for band in bands)
        found["calibration_error"] = sum(gaps) / len(references)
    if len(references) < len(verdicts):
        found["wrong_motion"] = fmean(verdict.moved_wrongly for verdict in verdicts)
    if kinds := sorted({verdict.item.kind for verdict in verdicts} - {""}):
        found["kinds"] = {kind: _right(one for one in verdicts if one.item.kind == kind) for kind in kinds}
    return found | {"failures": [f"{one.item.id}: {one.failure}" for one in verdicts if one.failure]}


def _calibration(verdicts: list[Judgement]) -> list[dict[str, float]]:
    """For each band of confidence, how sure Wayword was and how often it was right."""
    bands = defaultdict(list)
    for verdict in verdicts:
        bands[bisect_right(EDGES[1:-1], verdict.confidence or 0)].append(verdict)
    return [
        {"from": low, "to": high, "lines": len(inside), "confidence": fmean(v.confidence or 0 for v in inside)}
        | {"right": _right(inside)}
        for number, (low, high) in enumerate(pairwise(EDGES))
        if (inside := bands[number])
    ]


def _right(verdicts: Iterable[Judgement]) -> float:
    return fmean([not verdict.failure for verdict in verdicts] or [0])
