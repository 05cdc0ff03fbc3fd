"""Where to look when a site links its terms nowhere."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from crawler.locating.addresses import absolute
from domain.documents import Page

_PATHS_IN_A_FOLDER = 4  # then those at the site's root


def detect_platform(page: Page) -> str | None:
    """The platform with the most marks on the page."""
    marks = {
        name: sum(mark.encode() in page.body for mark in platform["marks"])
        for name, platform in _data()["platforms"].items()
    }
    best: str = max(marks, key=lambda name: marks[name])
    return best if marks[best] else None


def usual_paths(page_url: str, platform: str | None, folder: str = "/") -> list[str]:
    """Addresses to try in order, until the budget is spent: first those of the folder and the platform."""
    platforms = _data()["platforms"]
    if platform:
        paths = [*platforms[platform]["paths"], *_data()["common"]]
    else:
        first, *rest = _data()["common"]
        paths = [first, *(each["paths"][0] for each in platforms.values()), *rest]
    if folder != "/":
        paths = [*(folder + path[1:] for path in paths[:_PATHS_IN_A_FOLDER]), *paths]
    urls: dict[str, str] = {}
    for path in paths:
        if url := absolute(page_url, path):
            urls.setdefault(url.rstrip("/"), url)
    return list(urls.values())


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files("crawler.locating").joinpath("platforms.toml").read_text("utf-8"))
