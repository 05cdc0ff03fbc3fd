"""Settings of the nightly digest."""

from pydantic import BaseModel


class AlertSettings(BaseModel):
    pass
