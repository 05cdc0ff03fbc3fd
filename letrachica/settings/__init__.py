"""Every setting. Flags win over the environment (`LETRACHICA_<NAME>`), and that over the TOML file."""

import difflib
import logging
import os
import tomllib
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from crawler.tables import read_text
from domain.errors import BadInput
from letrachica.settings.alerts import AlertSettings
from letrachica.settings.analysis import AnalysisSettings
from letrachica.settings.check import CheckSettings
from letrachica.settings.classifiers import ClassifierSettings
from letrachica.settings.crawl import CrawlSettings
from letrachica.settings.operations import OperationsSettings
from letrachica.settings.web import WebSettings

log = logging.getLogger(__name__)

PREFIX = "LETRACHICA_"
CONFIG_VARIABLE = f"{PREFIX}CONFIG"
CONFIG_FILE = "letrachica.toml"
PATHS = ("db", "merchants", "model", "report_dir", "backup_dir")
MAX_FILE = 64_000  # characters
MAX_DOTS = 500  # in a line; the parser's cost grows with the square of a dotted key's length
MISSPELT_ABOVE = 0.75  # likeness to a setting's name; two swapped letters among four score this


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

    @field_validator("db", mode="before")
    @classmethod
    def _path_as_text(cls, value: object) -> object:
        return str(value) if isinstance(value, Path) else value

    @property
    def database(self) -> str:
        return self.db or str(self.home / "archive.db")


def load_settings(**flags: Any) -> Settings:
    """The settings in force. A flag that is None was not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    _refuse_unknown(given, "")
    _check_variables()
    try:
        given = {**EnvSettingsSource(Settings)(), **given}
        home = Path(given.get("home") or user_data_path("letrachica")).expanduser()
        return Settings(**{**_read_file(home), **given, "home": home})
    except RecursionError:
        raise BadInput("a setting is nested too deeply; it must be one value or one list") from None
    except ValidationError as error:
        # The value stays out of the message: it may be a password.
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "string_pattern_mismatch":  # pydantic would answer with a regular expression
            cause = f"it is not in the right form. {Settings.model_fields[str(problem['loc'][0])].description}"
        raise BadInput(f"setting {'.'.join(map(str, problem['loc']))}: {cause}") from None


def with_flags(settings: Settings | None, **flags: Any) -> Settings:
    """Return these settings, or else those in force, with the flags that are not None on top."""
    given = {name: value for name, value in flags.items() if value is not None}
    if settings and not given:
        return settings
    return load_settings(**(settings.model_dump(exclude_unset=True) if settings else {}) | given)


def _read_file(home: Path) -> dict[str, Any]:
    named = os.environ.get(CONFIG_VARIABLE)
    path = Path(named).expanduser() if named else home / CONFIG_FILE
    if not named and not path.is_file():
        return {}
    text = read_text(path)
    if len(text) > MAX_FILE:
        raise BadInput(f"{path} is longer than {MAX_FILE:,} characters, which no settings file needs")
    if any(line.count(".") > MAX_DOTS for line in text.split("\n")):
        raise BadInput(f"{path} is nested too deeply: a line has over {MAX_DOTS} dots")
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise BadInput(f"{path} is nested too deeply; a setting is one value or one list") from None
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from None
    if section := next((name for name, value in values.items() if isinstance(value, dict)), None):
        raise BadInput(f"{path}: settings go in no section; remove [{section}]")
    _refuse_unknown(values, f"{path}: ")
    if "home" in values:
        raise BadInput(f"{path}: set the home with {PREFIX}HOME, since this file is looked up in it")
    values = {name: value for name, value in values.items() if value != ""}  # unset, as in the environment
    return values | {name: _beside(path, values[name]) for name in PATHS if isinstance(values.get(name), str)}


def _beside(file: Path, value: str) -> str:
    """A relative path starts at the settings file, since a service runs from another folder than its operator."""
    is_relative = value != "shipped" and not value.startswith("~") and ":" not in value
    return str(file.absolute().parent / value) if is_relative else value


def _check_variables() -> None:
    """Other tools make variables with our prefix too, so only a near miss is an error."""
    known = [*(name.upper() for name in Settings.model_fields), CONFIG_VARIABLE.removeprefix(PREFIX)]
    for variable in os.environ:
        name = variable.upper().removeprefix(PREFIX)
        if variable.upper().startswith(PREFIX) and name not in known:
            if close := difflib.get_close_matches(name, known, n=1, cutoff=MISSPELT_ABOVE):
                raise BadInput(f"unknown variable {variable}; did you mean {PREFIX}{close[0]}?")
            log.warning("%s is not a setting, and is ignored", variable)


def _refuse_unknown(values: dict[str, Any], where: str) -> None:
    for name in values.keys() - Settings.model_fields.keys():
        close = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
        raise BadInput(f"{where}unknown setting {name!r}" + (f"; did you mean {close[0]!r}?" if close else ""))
