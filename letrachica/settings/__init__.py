"""Every setting. Flags win over the environment (`LETRACHICA_<NAME>`), and that over the TOML file."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from domain.errors import BadInput
from letrachica.settings.alerts import AlertSettings
from letrachica.settings.analysis import AnalysisSettings
from letrachica.settings.check import CheckSettings
from letrachica.settings.classifiers import ClassifierSettings
from letrachica.settings.crawl import CrawlSettings
from letrachica.settings.operations import OperationsSettings
from letrachica.settings.web import WebSettings

PREFIX = "LETRACHICA_"
CONFIG_VARIABLE = f"{PREFIX}CONFIG"
CONFIG_FILE = "letrachica.toml"


class Settings(
    CheckSettings,
    OperationsSettings,
    AlertSettings,
    WebSettings,
    ClassifierSettings,
    AnalysisSettings,
    CrawlSettings,
    BaseSettings,
):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, extra="forbid", frozen=True)

    home: Path = Field(
        default_factory=lambda: user_data_path("letrachica"),
        description="Folder for the archive, the report and the caches. By default, the user's data folder.",
    )
    db: str | None = Field(
        default=None, repr=False, description="Database URL or SQLite path. By default, `archive.db` in the home."
    )

    @property
    def database(self) -> str:
        return self.db or str(self.home / "archive.db")


def load_settings(**flags: Any) -> Settings:
    """The settings in force. A flag that is None was not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    _refuse_unknown(given, "")
    try:
        given = {**EnvSettingsSource(Settings)(), **given}
        home = Path(given.get("home") or user_data_path("letrachica")).expanduser()
        return Settings(**{**_read_file(home), **given, "home": home})
    except ValidationError as error:
        # The value stays out of the message: it may be a password.
        problem = error.errors()[0]
        raise BadInput(f"setting {'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None


def _read_file(home: Path) -> dict[str, Any]:
    named = os.environ.get(CONFIG_VARIABLE)
    path = Path(named) if named else home / CONFIG_FILE
    if not named and not path.is_file():
        return {}
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise BadInput(f"cannot read the settings file {path}: {error.strerror}") from None
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from None
    _refuse_unknown(values, f"{path}: ")
    if "home" in values:
        raise BadInput(f"{path}: set the home with {PREFIX}HOME, since this file is looked up in it")
    return values


def _refuse_unknown(values: dict[str, Any], where: str) -> None:
    for name in values.keys() - Settings.model_fields.keys():
        close = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
        raise BadInput(f"{where}unknown setting {name!r}" + (f"; did you mean {close[0]!r}?" if close else ""))
