"""Tell in one pass over a text's words which of all the wordings could match it.

Each wording has a bit for each of its three rarest needs, and each word sets the bits of the needs that it meets.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import or_
from threading import Lock

from analysis.statute.memo import remembered
from analysis.statute.needs import Need

NEEDS = 3
REMEMBERED_TEXTS = 256  # a sentence, its neighbours and its clause are each asked about many times in a row
LONGEST_STEM = 24
# Every text is taken to hold these, which saves a third of the work and lets few more wordings through.
EVERYWHERE = ("de", "la", "el", "en", "y", "los", "las", "del", "que", "a")


class Sifted:
    """Some wordings. `possible(words) & bits` has a bit, from `first_bit` up, for each whose needs the words meet."""

    def __init__(self) -> None:
        self.first_bit = self.bits = 0
        self.possible: Callable[[str], int] = self._on_first_use
        _WAITING.append(self)

    def needs(self) -> Sequence[Sequence[Need]]:
        """Return each wording's needs, the rarest first."""
        raise NotImplementedError

    def _on_first_use(self, words: str) -> int:
        """Make one sieve for all that lack one. It waits until now, which keeps imports quick."""
        with _LOCK:
            waiting = [_WAITING.pop(0) for _ in range(len(_WAITING))]
            wordings: list[Sequence[Need]] = []
            for each in waiting:
                own = each.needs()
                each.first_bit, each.bits = len(wordings), 2 ** len(own) - 1 << len(wordings)
                wordings += own
            possible = remembered(_Sieve(wordings).possible, REMEMBERED_TEXTS)
            for each in waiting:
                each.possible = possible
        return self.possible(words)


_WAITING: list[Sifted] = []
_LOCK = Lock()


class _Sieve:
    def __init__(self, wordings: Sequence[Sequence[Need]]) -> None:
        self._count = len(wordings)
        self._always = 0
        by_need: dict[Need, int] = defaultdict(int)
        for place, needs in enumerate(wordings):
            for rank in range(NEEDS):
                bit = 1 << rank * self._count + place
                if rank < len(needs):
                    by_need[needs[rank]] |= bit
                else:
                    self._always |= bit
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        for need, bits in by_need.items():
            for stem in need:
                self._by_stem[stem[:LONGEST_STEM]].append(bits)
        self._met_by_stems = cache(self._bits_of)
        self._always = reduce(or_, map(self._met_by_word, EVERYWHERE), self._always)
        self._met_by = remembered(lambda word: 0 if word in EVERYWHERE else self._met_by_word(word))

    def possible(self, words: str) -> int:
        met = reduce(or_, filter(None, map(self._met_by, words.split())), self._always)
        return met >> 2 * self._count & met >> self._count & met

    def _met_by_word(self, word: str) -> int:
        word = f"{word} "[:LONGEST_STEM]
        # Words with the same stems share one large number.
        return self._met_by_stems(*[word[:end] for end in range(1, len(word) + 1) if word[:end] in self._by_stem])

    def _bits_of(self, *stems: str) -> int:
        return reduce(or_, [bits for stem in stems for bits in self._by_stem[stem]], 0)
