"""How a crawl behaves. Each field has a setting of the same name, which describes it."""

from dataclasses import dataclass, fields
from typing import Literal, Self

Network = Literal["public", "loopback"]

ROBOTS_TOKEN = "LetraChica"


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    network: Network = "public"
    browser: Literal["auto", "never"] = "auto"
    delay: float = 2.0
    contact: str | None = None
    concurrency: int = 128
    parsers: int | None = None
    chromium: str | None = None
    browsers: int = 2
    max_body_mb: float = 15.0
    max_redirects: int = 10
    search_budget: int = 16
    request_timeout: float = 30.0
    parse_timeout: float = 60.0
    render_timeout: float = 45.0
    site_timeout: float = 180.0

    @classmethod
    def from_settings(cls, settings: object) -> Self:
        return cls(**{field.name: getattr(settings, field.name) for field in fields(cls)})

    @property
    def max_body_bytes(self) -> int:
        return int(self.max_body_mb * 1_000_000)

    @property
    def user_agent(self) -> str:
        from importlib.metadata import version

        contact = f"; +{self.contact}" if self.contact else ""
        return f"{ROBOTS_TOKEN}/{version('letrachica')} (terms-of-service monitor{contact})"
