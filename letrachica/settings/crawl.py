"""Settings of the crawl."""

from typing import Literal

from pydantic import BaseModel, Field


class CrawlSettings(BaseModel):
    network: Literal["public", "loopback"] = Field(
        default="public", description="`public` refuses private addresses; `loopback` refuses everything else."
    )
    browser: Literal["auto", "never"] = Field(default="auto", description="Use Chromium for pages that need it.")
    delay: float = Field(default=2.0, ge=0, le=600, description="Seconds between requests to one host.")
