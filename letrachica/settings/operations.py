"""Settings of the scheduler, the workers and the logs."""

import re
from datetime import time
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator
from pydantic_settings import NoDecode


class OperationsSettings(BaseModel):
    merchants: Path | None = Field(default=None, description="The list that a run reads when it is given none.")
    report_dir: Path | None = Field(
        default=None, description="Where a run writes the static site. By default, `report` in the home."
    )
    night_at: time = Field(default=time(3), description="When `schedule` starts the night, in Santiago's time.")
    backups_kept: int = Field(default=3, ge=0, description="How many nightly backups `schedule` keeps; 0 makes none.")
    backup_dir: Path | None = Field(
        default=None, description="An existing folder for the nightly backups. By default, `backups` in the home."
    )
    after_night: str | None = Field(
        default=None,
        repr=False,
        description="A shell command that `schedule` runs after each night, such as an upload.",
    )
    discover_monthly: Annotated[tuple[str, ...], NoDecode] = Field(
        default=(),
        description='What `schedule` gives `discover` after the first night of each month, such as `["crux"]`. '
        "A file's path is taken from the home.",
    )
    workers: bool = Field(default=False, description="Hand the night to `worker` processes. Needs PostgreSQL.")
    batch_size: int = Field(default=500, ge=1, description="Merchants in each job that a worker takes.")
    worker_timeout: float = Field(
        default=60, ge=1, description="Seconds of silence after which a worker counts as dead and its job is redone."
    )
    log_format: Literal["text", "json"] = Field(default="text", description="`json` writes one object a line.")
    log_level: Literal["debug", "info", "warning", "error"] = Field(default="info", description="The least logged.")

    @field_validator("merchants", "report_dir", "backup_dir")
    @classmethod
    def _expand(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()

    @field_validator("discover_monthly", mode="before")
    @classmethod
    def _split_lists(cls, value: object) -> object:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @field_validator("log_format", "log_level", mode="before")
    @classmethod
    def _lower(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("night_at", mode="before")
    @classmethod
    def _clock_time(cls, value: object) -> object:
        """Left alone, pydantic would read `3` as seconds past midnight, and accept a zone that we ignore."""
        if not re.fullmatch(r"\d?\d:\d\d(:\d\d(\.\d+)?)?", str(value)):
            raise ValueError('write it as "HH:MM", in Santiago\'s time')
        return re.sub(r"^(?=\d:)", "0", str(value))
