"""Settings of the nightly digest."""

import json
from typing import Annotated, Literal

from pydantic import BaseModel, Field, SecretStr, field_validator
from pydantic_settings import NoDecode


class AlertSettings(BaseModel):
    alert_urls: Annotated[tuple[SecretStr, ...], NoDecode] = Field(
        default=(), description="Apprise addresses for the nightly digest: a list, or one text with spaces between."
    )
    alert_language: Literal["es", "en"] = Field(default="es", description="The digest's language.")

    @field_validator("alert_urls", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        return json.loads(value) if value.lstrip().startswith("[") else [url.rstrip(",") for url in value.split()]
