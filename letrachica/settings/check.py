"""Settings of the page and the route that check a visitor's text."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field


class CheckSettings(BaseModel):
    check_max_mb: int = Field(default=10, ge=1, le=20, description="Largest text or file to check, in megabytes.")
    checks_per_minute: int = Field(default=20, ge=1, description="Most checks that one visitor may start in a minute.")
    checks_at_once: int = Field(
        default=8, ge=1, le=64, description="Most checks in progress, of all visitors. Each may take a parser process."
    )
    check_parse_timeout: float = Field(default=20, gt=0, description="Seconds to parse one visitor's file.")
    cache_texts: bool = Field(
        default=True,
        description="Keep the embeddings of clauses and Ollama's answers in the home. "
        "It never applies to what visitors submit, nor to `analyze URL`.",
    )

    if TYPE_CHECKING:
        home: Path

    @property
    def text_cache(self) -> Path | None:
        """The folder for what is computed from the texts analysed, if it may be kept."""
        return self.home / "cache" if self.cache_texts else None
