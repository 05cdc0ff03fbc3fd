"""Settings of the web app and the published pages."""

from pydantic import BaseModel


class WebSettings(BaseModel):
    pass
