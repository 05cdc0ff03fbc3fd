"""One key for each sector, however merchant lists spell it."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from domain.merchants import slugify

NO_SECTOR = "sin-sector"


@lru_cache(maxsize=4096)
def sector_key(sector: str) -> str:
    """The sector's name in addresses and groupings: "Electrónica" and "electronics" both give `electronics`."""
    if not sector.strip():
        return NO_SECTOR
    slug = slugify(sector)
    return _keys().get(slug.removesuffix("s"), slug)


@cache
def _keys() -> dict[str, str]:
    sectors = tomllib.loads(files("domain").joinpath("sectors.toml").read_text("utf-8"))
    return {slugify(name).removesuffix("s"): key for key, names in sectors.items() for name in (key, *names)}
