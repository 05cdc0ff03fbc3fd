"""Where to look when a site links its terms nowhere."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from crawler.locating.addresses import absolute
from domain.documents import Page


def detect_platform(page: Page) -> str | None:
    """The platform with the most marks on the page."""
    marks = {
        name: sum(mark.encode() in page.body for mark in platform["marks"])
        for name, platform in _data()["platforms"].items()
    }
    best: str = max(marks, key=lambda name: marks[name])
    return best if marks[best] else None


def usual_paths(page: Page) -> list[str]:
    """Addresses to try in order, until the budget is spent: the page's own platform's come first."""
    platforms = _data()["platforms"]
    if name := detect_platform(page):
        paths = [*platforms[name]["paths"], *_data()["common"]]
    else:
        first, *rest = _data()["common"]
        paths = [first, *(platform["paths"][0] for platform in platforms.values()), *rest]
    urls: dict[str, str] = {}
    for path in paths:
        if url := absolute(page.url, path):
            urls.setdefault(url.rstrip("/"), url)
    return list(urls.values())


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files("crawler.locating").joinpath("platforms.toml").read_text("utf-8"))
