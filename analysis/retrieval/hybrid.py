"""Several retrievers' candidates, fused by reciprocal rank."""

from collections import defaultdict
from collections.abc import Sequence

from analysis.retrieval.base import CANDIDATES, KEPT, Retriever, neighbour
from domain.findings import SimilarClause

RANK_OFFSET = 60  # reciprocal rank fusion's usual constant: agreement counts for more than one first place


class HybridRetriever:
    """Merges retrievers by rank, since their scales differ. A similarity is the highest that any of them gave."""

    def __init__(self, *parts: Retriever) -> None:
        self._parts = parts
        self.version = f"hybrid({', '.join(part.version for part in parts)})"

    def similar(self, texts: Sequence[str], k: int = KEPT) -> list[tuple[SimilarClause, ...]]:
        # A reranker asks for every part's candidates, which is no reason to look deeper into each.
        depth = CANDIDATES if k <= CANDIDATES * len(self._parts) else k
        answers = [part.similar(texts, depth) for part in self._parts]
        return [_fuse(rankings)[:k] for rankings in zip(*answers, strict=True)]


def _fuse(rankings: Sequence[Sequence[SimilarClause]]) -> tuple[SimilarClause, ...]:
    credit: dict[SimilarClause, float] = defaultdict(float)
    closest: dict[SimilarClause, float] = defaultdict(float)
    for ranking in rankings:
        seen = set()
        for rank, found in enumerate(ranking, 1):
            if (example := neighbour(found, 0)) not in seen:
                seen.add(example)
                credit[example] += 1 / (RANK_OFFSET + rank)
                closest[example] = max(closest[example], found.similarity)
    return tuple(neighbour(example, closest[example]) for example in sorted(credit, key=lambda e: -credit[e]))
