"""The small pattern language in which rules are written.

A phrase matches whole words in the output of `spaced`. It is a regular expression with three shorthands:
`modific*` is any word that begins so, `~5 ` skips up to five words, and `<fault>` is a list in `vocabulary.toml`.
A skip never lands on a negated word: "flete ~3 pagado" does not match "el flete no es pagado".
Every repetition is bounded, so matching takes linear time.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from domain.text import fold

# Legal Spanish has few distinct words: this holds them all in a few megabytes.
REMEMBERED_WORDS = 50_000

_TOKEN = re.compile(r"[a-z]+|\d+(?:[.,:]\d+)*|[%$]")
_FOOTNOTE = re.compile("(?<=[0-9s])[⁰¹²³⁴-⁹]+")  # folded, "3² meses" would be 32
_NAME = re.compile(r"(?<!\?P)<([a-z_]+)>")
_NOT_AFTER = re.compile(r"\(\?<!(?=[a-z])")  # "not after this word", and not after any word that ends so
_GAP = re.compile(r"~(\d+) ")
# A negation is skipped together with the word that it negates.
_SKIPPED = "(?>(?:no|nunca|jamas) (?:(?:se|le|les|te|nos|es|son|sera|seran|queda|esta|estan) )?+[^ ]++ |[^ ]++ )"


@lru_cache(maxsize=REMEMBERED_WORDS)
def folded_word(written: str) -> str:
    """A written word's tokens, each followed by a space; punctuation leaves none."""
    return "".join(f"{token} " for token in _TOKEN.findall(fold(_FOOTNOTE.sub("", written))))


def spaced(text: str) -> str:
    """Folded words without punctuation, with one space before and after each."""
    return " " + "".join(map(folded_word, text.split()))


class Phrase:
    """A pattern that matches any of several wordings. It is compiled on first use, which keeps imports quick."""

    def __init__(self, *wordings: str) -> None:
        self.wordings = wordings

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        source = _expand("|".join(self.wordings)).replace("*", "[a-z]*")
        source = _NOT_AFTER.sub("(?<! ", source)
        return re.compile(" (?:" + _GAP.sub(rf"{_SKIPPED}{{0,\1}}?", source) + ")(?= )")

    def search(self, words: str) -> re.Match[str] | None:
        return self.pattern.search(words)

    def finditer(self, words: str) -> Iterator[re.Match[str]]:
        return self.pattern.finditer(words)

    def precedes(self, match: re.Match[str], within: int) -> bool:
        """Whether this phrase lies in the `within` words before the match."""
        return bool(self.pattern.search(words_before(match, within)))

    def follows(self, match: re.Match[str], within: int) -> bool:
        return bool(self.pattern.search(words_after(match, within)))


def words_before(match: re.Match[str], count: int) -> str:
    return " ".join(["", *match.string[: match.start()].rsplit(None, count)[-count:], ""])


def words_after(match: re.Match[str], count: int) -> str:
    return " ".join(["", *match.string[match.end() :].split(None, count)[:count], ""])


def _expand(source: str) -> str:
    return _NAME.sub(lambda name: f"(?:{_expand('|'.join(vocabulary()[name[1]]))})", source)


@cache
def vocabulary() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
