"""Figures for findings on whole terms that are labelled by line. Doubtful lines count neither way."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from analysis.decision.findings import Weighed
from analysis.training.terms import ABUSIVE, DOUBTFUL, FAIR, Line
from domain.findings import Tier

Found = Mapping[Line, Sequence[Weighed]]

BANDS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0)


def line_figures(found: Found) -> dict[str, float]:
    abusive, fair = ({line for line in found if line.verdict == verdict} for verdict in (ABUSIVE, FAIR))
    said = {line for line, own in found.items() if own}
    likely = {line for line in said if any(each.tier is Tier.LIKELY for each in found[line])}
    named = [line for line in said & abusive if 2 * sum(_right(line, each) for each in found[line]) >= len(found[line])]
    businesses, guilty = {line.business for line in found}, {line.business for line in abusive}
    return {
        "precision": _share(len(said & abusive), len(said & (abusive | fair))),
        "recall": _share(len(said & abusive), len(abusive)),
        "likely precision": _share(len(likely & abusive), len(likely & (abusive | fair))),
        "likely recall": _share(len(likely & abusive), len(abusive)),
        "never wrongly accused": 1 - _share(len({line.business for line in likely & fair}), len(businesses)),
        "abusive not cleared": _share(len(guilty & {line.business for line in likely}), len(guilty)),
        "right category": _share(len(named), len(said & abusive)),
        "fair lines likely": _share(len(likely & fair), len(fair)),
    }


def reliability(found: Found) -> list[tuple[float, float, int, float, float]]:
    """For each band of confidence: its ends, its findings, their mean confidence and the share that is right."""
    judged = [
        (each.confidence, _right(line, each)) for line in found if line.verdict != DOUBTFUL for each in found[line]
    ]
    table = []
    for low, high in pairwise(BANDS):
        if band := [(confidence, right) for confidence, right in judged if low <= confidence < high]:
            stated, right = (sum(column) / len(band) for column in zip(*band, strict=True))
            table.append((low, high, len(band), stated, right))
    return table


def _right(line: Line, finding: Weighed) -> bool:
    return finding.candidate.category in line.categories


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0
