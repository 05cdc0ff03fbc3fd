"""Write the CLI, settings and Python references from the code: `python -m docs.generate`."""

import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer

from letrachica import api
from letrachica.cli.app import app
from letrachica.settings import Settings

NOTE = "<!-- Written by `python -m docs.generate`. Edit the code's help texts, not this file. -->"


def references() -> dict[str, str]:
    pages = {"cli.md": _cli(), "settings.md": _settings(), "python.md": _python()}
    return {name: "\n".join([NOTE, "", *lines]).rstrip() + "\n" for name, lines in pages.items()}


def _cli() -> Iterator[str]:
    yield "# Commands\n"
    yield (
        "`--json` prints JSON Lines on stdout; progress and logs go to stderr. `--db URL` selects another database. "
        "Both are named in each command's usage and left out of its table. `letrachica --config FILE COMMAND` reads "
        "another [settings](settings.md) file.\n"
    )
    yield (
        "The exit status is 0 when the job is done, even if single sites or files failed; 1 when the job failed; "
        "2 for bad usage or input; 130 after Ctrl-C or SIGTERM.\n"
    )
    root: Any = typer.main.get_command(app)
    for name, command in root.commands.items():
        yield from _command(name, command)


def _command(name: str, command: Any) -> Iterator[str]:
    if command.hidden:
        return
    children = getattr(command, "commands", {})
    if command.params or not children:
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        common = [each for each in command.params if each.opts[0] in ("--db", "--json")]
        usage = [*map(_name, arguments), *(f"[{_name(each)}]" for each in common)]
        yield f"## {name}\n\n`{' '.join(['letrachica', name, *usage])}`\n\n{_line(command.help)}\n"
        if rows := [f"| `{_name(each)}` | {_line(each.help)} |" for each in command.params if each not in common]:
            yield "\n".join(["| | |", "|---|---|", *rows, ""])
    for child, subcommand in children.items():
        yield from _command(f"{name} {child}", subcommand)


def _name(parameter: Any) -> str:
    value = str(parameter.metavar or parameter.name.upper()).replace("|", " or ")
    if parameter.param_type_name == "argument":
        return value
    flags = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {value}"


def _settings() -> Iterator[str]:
    yield "# Settings\n"
    yield (
        "A flag wins over the environment, as in `LETRACHICA_DELAY=5`, and that over `letrachica.toml` in the home, "
        "as in `delay = 5`. `LETRACHICA_CONFIG` or `--config` names another file. A misspelt key in the file is an "
        "error.\n"
    )
    yield "| Setting | Default | |\n|---|---|---|"
    for name, field in Settings.model_fields.items():
        unset = field.default_factory or field.default in (None, (), [])
        default = "" if unset else f"`{json.dumps(field.default, default=str)}`"
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        among = f" One of {', '.join(f'`{choice}`' for choice in choices)}." if choices else ""
        yield f"| `{name}` | {default} | {_line(field.description)}{among} |"


def _python() -> Iterator[str]:
    yield f"# Python API\n\n{inspect.getdoc(api)}\n"
    yield (
        "Errors that name their cause are `letrachica.LetraChicaError`, and `letrachica.BadInput` for bad input. "
        "Nothing outside this page is public.\n"
    )
    yield "| Function | |\n|---|---|"
    for name in api.__all__:
        if inspect.isfunction(member := getattr(api, name)):
            yield _callable(name, member)
    for group in (api.Research, api.Reviewing):
        yield f"\n## {group.__name__}\n\n{inspect.getdoc(group)}\n"
        yield f"| Method of `letrachica.{group.__name__}(*, db=None)` | |\n|---|---|"
        for name, method in vars(group).items():
            if inspect.isfunction(method) and not name.startswith("_") and method.__doc__:
                yield _callable(name, method)


def _callable(name: str, function: Any) -> str:
    given = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name not in ("self", "session")]
    signature = re.sub(r"<[\w.]+: ('[^']*')>", r"\1", str(inspect.Signature(bare)))
    return f"| `{name}{signature}` | {_line(function.__doc__)} |"


def _line(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|")


if __name__ == "__main__":
    for name, text in references().items():
        Path(__file__).with_name(name).write_text(text, "utf-8")
