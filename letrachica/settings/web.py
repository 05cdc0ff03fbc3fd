"""Settings of the web app and the published pages."""

from typing import Annotated

from pydantic import BaseModel, Field, field_validator
from pydantic_settings import NoDecode


class WebSettings(BaseModel):
    host: str = Field(default="127.0.0.1", min_length=1, description="The address on which `serve` listens.")
    port: int = Field(
        default=8000, ge=0, le=65535, description="The port on which `serve` listens; 0 picks a free one."
    )
    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = Field(
        default=(),
        description="Names that `serve` answers to, beside loopback and that of `public_url`; separated by commas.",
    )
    token: str | None = Field(
        default=None,
        pattern=r"^[!-~]{16,200}$",
        repr=False,
        description="The secret that allows reviews on the web: 16 or more ASCII characters. Without it, `serve` "
        "makes one up if it runs in a terminal and on loopback, and is otherwise read-only.",
    )
    public_url: str | None = Field(
        default=None,
        pattern=r"^https?://[\w.:\[\]-]+(/[\w./~%-]*)?$",
        description="Where the pages are published. With it, the static site and visitors who have not signed in get "
        "only reviewed findings, and feeds, digests and one-file reports link there.",
    )
    publish_provisional: bool = Field(
        default=False, description="Show the public unreviewed findings too, and the provisional grades that they give."
    )
    trusted_proxies: Annotated[tuple[str, ...], NoDecode] = Field(
        default=("127.0.0.1", "::1"),
        description="The addresses or networks of the proxies whose `X-Forwarded-For` names the visitor to `serve`; "
        "separated by commas.",
    )
    corrections: str | None = Field(
        default=None,
        max_length=300,
        description="The e-mail or web address that every page gives for corrections. By default, `contact`.",
    )
    site_english: bool = Field(default=True, description="Write the static site in English too, under `en/`.")
    site_pdfs: bool = Field(
        default=True, description="Write each company's report as a PDF, in Spanish, in the static site."
    )

    @field_validator("allowed_hosts", "trusted_proxies", mode="before")
    @classmethod
    def _split_names(cls, names: object) -> object:
        return names.replace(",", " ").split() if isinstance(names, str) else names

    @field_validator("public_url")
    @classmethod
    def _as_folder(cls, url: str | None) -> str | None:
        return url and f"{url.rstrip('/')}/"
