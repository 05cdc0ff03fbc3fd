"""Classes of words that play one part in a contract, such as "eximir", "exonerar" and "deslindar"."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Lexicon:
    entries: Mapping[str, str]  # a folded word, or its beginning and "*", to its class

    def concept(self, word: str) -> str:
        """The class of a folded word, or ""."""
        if word in self.entries:
            return self.entries[word]
        for length in range(len(word), 2, -1):
            if found := self.entries.get(word[:length] + "*"):
                return found
        return ""


def load_lexicon(language: str) -> Lexicon:
    """Load a language's word classes, or an empty lexicon if it has none."""
    file = files("detector").joinpath("concepts", f"{language}.toml")
    classes = tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
    return Lexicon({word: name for name, words in classes.items() for word in words.split()})
