"""Write docs/reference/ from the code: `python -m docs.generate`."""

import inspect
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer

from letrachica import api
from letrachica.cli.app import app
from letrachica.publishing.serving import create_app
from letrachica.settings import Settings
from reports.exports.dictionary import as_markdown
from reports.pages.routes import API, FILES, REPORTS, ROUTES

FOLDER = Path(__file__).with_name("reference")
NOTE = "<!-- Written by `python -m docs.generate`. Edit the code's help texts, not this file. -->"


def references() -> dict[str, str]:
    pages = {"cli": _cli(), "settings": _settings(), "python": _python(), "api": _api(), "exports": _exports()}
    return {f"{name}.md": "\n".join([NOTE, "", *lines]).rstrip() + "\n" for name, lines in pages.items()}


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
    explained: dict[tuple[str, ...], str] = {}
    for name, command in root.commands.items():
        yield from _command(name, command, explained)


def _command(name: str, command: Any, explained: dict[tuple[str, ...], str]) -> Iterator[str]:
    """`explained` has the first command with each table of options, so that a long one is not repeated."""
    if command.hidden:
        return
    children = getattr(command, "commands", {})
    if command.params or not children:
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        common = [each for each in command.params if each.opts[0] in ("--db", "--json")]
        usage = [*map(_name, arguments), *(f"[{_name(each)}]" for each in common)]
        yield f"## {name}\n\n`{' '.join(['letrachica', name, *usage])}`\n\n{_line(command.help)}\n"
        rows = tuple(f"| `{_name(each)}` | {_line(each.help)} |" for each in command.params if each not in common)
        if len(rows) > 3 and (first := explained.setdefault(rows, name)) != name:
            yield f"It takes the options of [{first}](#{first.replace(' ', '-')}).\n"
        elif rows:
            yield "\n".join(["| | |", "|---|---|", *rows, ""])
    for child, subcommand in children.items():
        yield from _command(f"{name} {child}", subcommand, explained)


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
    for group, arguments in ((api.Research, "**settings"), (api.Reviewing, "*, reviewer='', **settings")):
        yield f"\n## {group.__name__}\n\n{inspect.getdoc(group)}\n"
        yield f"| Method of `letrachica.{group.__name__}({arguments})` | |\n|---|---|"
        for name, method in vars(group).items():
            if inspect.isfunction(method) and not name.startswith("_") and method.__doc__:
                yield _callable(name, method)


def _callable(name: str, function: Any) -> str:
    given = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name not in ("self", "session")]
    signature = re.sub(r"<[\w.]+: ('[^']*')>", r"\1", str(inspect.Signature(bare)))
    return f"| `{name}{signature}` | {_line(function.__doc__)} |"


def _api() -> Iterator[str]:
    yield "# Pages and the web API\n"
    yield (
        f"`letrachica serve` gives each page in Spanish, and in English under `/en/`. `/{API}openapi.json` describes "
        "every parameter and field, and [`Research`](python.md#research) returns the same objects. A page marked † "
        "is not in the static site.\n"
    )
    pages = {f"/{API}{route.api}": f"`/{route.path}`{' †' * (not route.static)}" for route in ROUTES.values()}
    with tempfile.TemporaryDirectory() as home:
        paths = create_app(Settings.model_construct(home=Path(home))).openapi()["paths"]
    yield "| Request | Page | Parameters | |\n|---|---|---|---|"
    for path, methods in paths.items():
        for method, operation in methods.items():
            names = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
            body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            parameters = ", ".join(f"`{name}`" for name in [*names, *body.get("schema", {}).get("properties", ())])
            about = _line(operation.get("description"))
            yield f"| `{method.upper()} {path}` | {pages.get(path, '')} | {parameters} | {about} |"
    files = [*REPORTS.values(), *(path for name, path in FILES.items() if name.endswith(("feed", "evidence")))]
    yield f"\nFiles: {', '.join(f'`/{path}`' for path in files)}. A feed has the last 50 changes.\n"
    yield (
        "- **Ids.** A version's is 16 hex digits, and never changes. A clause's is `VERSION-POSITION`, counted from 0, "
        "and a finding's `VERSION-POSITION-CATEGORY`.\n"
        "- **Names.** A company goes by slug, site or name, whatever its case, accents and spaces. A category goes by "
        "slug, or by words of its name that fit only one, such as `arbitraje`.\n"
        '- **Lists** are `{"items", "page", "more", "total"}`; `total` is null where counting is slow.\n'
        "- **Times** are UTC, and a day in a parameter is a day in Santiago.\n"
        '- **Errors** are `{"error": "one line"}`, with 400 for bad input, 404 for what is unknown or withheld, 401 '
        "or 403 for a refused write, and 503 if the database fails."
    )


def _exports() -> Iterator[str]:
    yield "# Exports\n"
    yield (
        "A file holds one consistent view of the archive, and appears only once whole. `--since` and `--until` are "
        "days in Santiago, both included, and apply to each table's own time. Unreviewed findings are included.\n"
    )
    yield (
        "| | `jsonl`, `parquet` | `xlsx` | `csv`, for Excel in Chile |\n|---|---|---|---|\n"
        "| Times | UTC | Santiago's | Santiago's |\n"
        "| Lists | lists | joined by ` \\| ` | joined by ` \\| ` |\n"
        "| Text | exact | cut at 32,767 characters, ending in `[…]` | cut likewise; an apostrophe guards `=…`, "
        "`- item` or `4.10` |\n"
        "| Other | | a further sheet every 1,048,575 rows | UTF-8 with a byte order mark, semicolons, decimal commas, "
        "booleans as `1` and `0` |\n"
    )
    yield f"## Data dictionary\n\n{as_markdown()}"


def _line(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|")


if __name__ == "__main__":
    for name, text in references().items():
        (FOLDER / name).write_text(text, "utf-8")
