"""A logistic regression over character n-grams of an address, for the addresses that hold no clear keyword.

It learns what platforms call their terms page (`shop_content.php?coID=3`), and misspellings. The weights are keyed
by hash, so the file holds no text, and reading it needs nothing but the standard library.
"""

import json
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from crawler.locating.addresses import site, split
from crawler.locating.rules import url_score
from domain.errors import BadInput, DamagedModel

SHIPPED = Path(__file__).with_name("address_model.json")
GRAM_SIZES = (3, 4, 5)
LONGEST_PATH = 200  # characters; what follows is tracking
FEWEST_SITES = 3  # an n-gram seen on fewer sites is some shop's name
SMALLEST_WEIGHT = 0.02  # smaller ones change no answer and fill the file
REGULARISATION = 30.0  # scikit-learn's C, weak because each row is scaled to unit length
_IDENTIFIER = re.compile(r"[0-9a-f-]{16,}|\d{3,}")


@dataclass(frozen=True, slots=True)
class AddressModel:
    bias: float
    weights: Mapping[int, float]

    def chance(self, url: str) -> float:
        """Return the probability that the address is a terms page."""
        margin = self.bias + sum(self.weights.get(key, 0.0) * value for key, value in features(url).items())
        return 0.5 + math.tanh(margin / 2) / 2

    def save(self, path: Path) -> None:
        weights = {str(key): weight for key, weight in sorted(self.weights.items())}
        path.write_text(json.dumps({"bias": self.bias, "weights": weights}, separators=(",", ":")) + "\n", "utf-8")


def load_address_model(path: Path) -> AddressModel:
    try:
        data = json.loads(path.read_text("utf-8"))
        return AddressModel(float(data["bias"]), {int(key): float(value) for key, value in data["weights"].items()})
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise DamagedModel(f"the locator's model {path} is missing or damaged; install letrachica again") from None


@cache
def shipped_model() -> AddressModel:
    return load_address_model(SHIPPED)


def features(url: str) -> dict[int, float]:
    """Return the model's inputs: the n-grams of the path and query at unit length, and the keyword rules' result."""
    parts = split(url)
    path = _IDENTIFIER.sub("0", unquote(f"{parts.path}?{parts.query}").lower().strip("/?")[:LONGEST_PATH])
    marked = f"/{path}/".encode(errors="replace")
    grams = {zlib.crc32(marked[at : at + size]) for size in GRAM_SIZES for at in range(len(marked) - size + 1)}
    values = dict.fromkeys(grams, 1 / math.sqrt(len(grams) or 1))
    return {**values, zlib.crc32(f"rules {url_score(url):.1f}".encode()): 1.0}


def train_address_model(urls: Sequence[str], truth: Sequence[bool]) -> AddressModel:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    rows = [features(url) for url in urls]
    sites: dict[int, set[str]] = defaultdict(set)
    for name, row in zip(map(site, urls), rows, strict=True):
        for key in row:
            sites[key].add(name)
    common = [{key: value for key, value in row.items() if len(sites[key]) >= FEWEST_SITES} for row in rows]
    if len(set(truth)) < 2 or not any(common):
        raise BadInput(f"training needs links to terms and to other pages, from {FEWEST_SITES} sites or more")
    vectorizer = DictVectorizer()
    fitted = LogisticRegression(C=REGULARISATION, max_iter=1000).fit(vectorizer.fit_transform(common), truth)
    weights = zip(vectorizer.feature_names_, fitted.coef_[0].tolist(), strict=True)
    return AddressModel(
        round(float(fitted.intercept_[0]), 2),
        {key: round(weight, 2) for key, weight in weights if abs(weight) >= SMALLEST_WEIGHT},
    )
