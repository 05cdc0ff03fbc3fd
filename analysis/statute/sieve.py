"""Tell in one pass over a text's words which of all the wordings could match it.

Each wording has a bit for each of its three rarest needs, and each word sets the bits of the needs that it meets.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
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

Needs = tuple[Need, ...]  # of one wording, the rarest first


class Sifted:
    """Some wordings. `possible(words) & bits` is zero unless the words meet the needs of one of them."""

    def __init__(self) -> None:
        self.bits = 0
        self._places: list[int] = []
        self.possible: Callable[[str], int] = self._on_first_use
        _WAITING.append(self)

    def needs(self) -> Sequence[Needs]:
        raise NotImplementedError

    def passed(self, possible: int) -> list[bool]:
        """For each wording, whether it could match."""
        return [bool(possible >> place & 1) for place in self._places]

    def _on_first_use(self, words: str) -> int:
        """Make one sieve for all that lack one. It waits until now, which keeps imports quick."""
        with _LOCK:
            waiting = [_WAITING.pop(0) for _ in range(len(_WAITING))]
            wordings = [[needs[:NEEDS] for needs in each.needs()] for each in waiting]
            sieve = _Sieve(needs for own in wordings for needs in own)
            possible = remembered(sieve.possible, REMEMBERED_TEXTS)
            for each, own in zip(waiting, wordings, strict=True):
                each._places = [sieve.places[needs] for needs in own]
                each.bits = sum(1 << place for place in set(each._places))
                each.possible = possible
        return self.possible(words)


_WAITING: list[Sifted] = []
_LOCK = Lock()


class _Sieve:
    """The bits lie in three rows, one for each rank of need. Wordings with more needs come first, so rows shorten."""

    def __init__(self, wordings: Iterable[Needs]) -> None:
        distinct = sorted(dict.fromkeys(wordings), key=len, reverse=True)
        self.places = {needs: place for place, needs in enumerate(distinct)}
        first, second, third = (sum(len(needs) > rank for needs in distinct) for rank in range(NEEDS))
        self._starts = (0, first, first + second)
        self._lacking = [(1 << len(distinct)) - (1 << length) for length in (first, second, third)]
        by_need: dict[Need, int] = defaultdict(int)
        for needs, place in self.places.items():
            for start, need in zip(self._starts, needs, strict=False):
                by_need[need] |= 1 << start + place
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        for need, bits in by_need.items():
            for stem in need:
                self._by_stem[stem[:LONGEST_STEM]].append(bits)
        self._met_by_stems = cache(self._bits_of)
        self._always = reduce(or_, map(self._met_by_word, EVERYWHERE))
        self._met_by = remembered(self._met_by_rarer_word)

    def possible(self, words: str) -> int:
        met = reduce(or_, filter(None, map(self._met_by, words.split())), self._always)
        (_, second, third), lacking = self._starts, self._lacking
        return (met >> third | lacking[2]) & (met >> second | lacking[1]) & (met | lacking[0])

    def _met_by_rarer_word(self, word: str) -> int:
        return 0 if word in EVERYWHERE else self._met_by_word(word)

    def _met_by_word(self, word: str) -> int:
        word = f"{word} "[:LONGEST_STEM]
        # Words with the same stems share one large number.
        return self._met_by_stems(*[word[:end] for end in range(1, len(word) + 1) if word[:end] in self._by_stem])

    def _bits_of(self, *stems: str) -> int:
        return reduce(or_, [bits for stem in stems for bits in self._by_stem[stem]], 0)
