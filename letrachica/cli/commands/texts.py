"""Questions about texts: `terms`, `history`, `redline`, `who-uses` and `search`."""

from typing import TYPE_CHECKING, Annotated

import typer

from domain.clock import local_date, now
from domain.kinds import TERMS, parse_kind
from letrachica.cli.asking import (
    OnlyCategory,
    OnlyMerchant,
    Page,
    Sector,
    day_of,
    explained,
    local,
    print_answer,
    print_entries,
    print_hits,
    research,
    say,
)
from letrachica.cli.options import RESEARCH, Db, Json

if TYPE_CHECKING:
    from storage.queries.marked import MarkedClause
    from storage.queries.versions import Version
    from storage.queries.wordings import Use

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def terms(
    company: Annotated[str, typer.Argument(help="Its slug, name or address.")],
    on: Annotated[str | None, typer.Option(metavar="DAY", help="By default, today.")] = None,
    kind: Annotated[str, typer.Option(callback=parse_kind, help="Which of its documents.")] = TERMS,
    key: Annotated[str | None, typer.Option(help="Which of several of that kind. By default, the first.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """What a company's terms said on a day, and the evidence."""
    with research(db) as archive:
        answer = archive.terms_on(company, day_of(on, "--on") or local_date(now()), kind, key)
    if as_json:
        print_answer(answer)
        return
    say(f"{answer.company.name} on {answer.day}: {answer.certainty}")
    say(f"Last read by then: {local(answer.read_before)}. Next read: {local(answer.read_after)}.")
    if answer.other_documents:
        say(f"It has other documents of this kind; give --key {' or '.join(map(repr, answer.other_documents))}.")
    if answer.alternative:
        say("Around that day the page alternated between two texts. Both follow.")
    for text in filter(None, (answer.terms, answer.alternative)):
        notes = [text.text.status, *(f"not read: {gap}" for gap in text.version.gaps), *["OCR"] * text.version.ocr]
        say(f"\nVersion {text.version.id}, {', '.join(notes)}")
        for page in text.evidence:
            say(f"Evidence: {page.url} at {local(page.fetched_at)}, SHA-256 {page.sha256}")
        for clause in text.text.clauses:
            say(f"\n[{clause.id}] {' › '.join(clause.heading)}")
            _say_clause(clause)


@app.command(rich_help_panel=RESEARCH)
def history(
    clause: Annotated[str, typer.Argument(help="A clause's id, as `terms` gives it; or with --company, words in it.")],
    company: Annotated[str | None, typer.Option(help="Take this company's newest clause with those words.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """When a clause first appeared, and how it has been reworded since."""
    with research(db) as archive:
        answer = archive.clause_history(archive.clause_with(clause, company) if company else clause)
    if as_json:
        print_answer(answer)
        return
    say(f"{answer.steps[0].version.company.name}: {'still' if answer.current else 'no longer'} in its latest version")
    for step in answer.steps:
        say(f"\n{step.event}, {_when(step.version)}, version {step.version.id}")
        if step.event == "retitled":
            _say_headings(step.heading_before, step.after[0].heading)
        for each in step.after:
            _say_clause(each)


@app.command(rich_help_panel=RESEARCH)
def redline(
    old: Annotated[str, typer.Argument(help="A version's id.")],
    new: Annotated[str, typer.Argument(help="Another version of the same document.")],
    db: Db = None,
    as_json: Json = False,
) -> None:
    """What changed between two stored versions, word by word."""
    from reports.pages.marking import word_changes

    with research(db) as archive:
        answer = archive.redline(old, new)
    if as_json:
        print_answer(answer)
        return
    verdict = "technical, not the company's doing" if answer.technical else answer.effect or "the same wording"
    say(f"{answer.new.company.name}, {local(answer.old.fetched_at)} to {local(answer.new.fetched_at)}: {verdict}")
    for change in answer.changes:
        runs = word_changes(*("\n".join(clause.text for clause in side) for side in (change.before, change.after)))
        say(
            f"\n{change.kind}: "
            + "".join(kept + (gone and f"[-{gone}-]") + (put and f"{{+{put}+}}") for kept, gone, put in runs)
        )
        if change.before and change.after and change.before[0].heading != change.after[0].heading:
            _say_headings(change.before[0].heading, change.after[0].heading)


def _say_headings(before: tuple[str, ...], after: tuple[str, ...]) -> None:
    from domain.documents import HEADING_SEPARATOR

    say(f"heading: [-{HEADING_SEPARATOR.join(before)}-]{{+{HEADING_SEPARATOR.join(after)}+}}")


@app.command("who-uses", rich_help_panel=RESEARCH)
def who_uses(
    clause: Annotated[str, typer.Argument(help="A clause's id, or in quotes its text or a sentence of it.")],
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Who else uses a clause or one like it, the earliest first."""
    with research(db) as archive:
        answer = archive.clause_users(clause, page)
    if as_json:
        print_answer(answer)
        return
    print_entries(answer.text, map(_use, answer.uses.items), answer.uses)


def _use(use: "Use") -> tuple[str, str]:
    likeness = "inside a longer clause" if use.within else f"{use.similarity:.0%} alike"
    span = f"{'already there on' if use.already_there else 'added by'} {local(use.since)}"
    span += f", gone by {local(use.until)}" if use.until else ""
    span += f"; it now says: {use.reworded_as}" if use.reworded_as else ""
    return f"[{use.clause}] {use.company.name}: {likeness}; {span}", "" if use.similarity == 1 else use.text


@app.command(rich_help_panel=RESEARCH)
def search(
    words: Annotated[
        list[str],
        typer.Argument(help="Words, a '\"quoted phrase\"', OR, and after -- any -word to leave out."),
    ],
    company: OnlyMerchant = None,
    sector: Sector = None,
    category: OnlyCategory = None,
    since: Annotated[str | None, typer.Option(metavar="DAY", help="Texts that stood on this day or later.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="Texts that stood on this day or earlier.")] = None,
    meaning: Annotated[
        bool, typer.Option("--meaning", help="Search by meaning. Needs the setting `semantic`.")
    ] = False,
    page: Page = 1,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Search every stored clause, whatever the accents and case."""
    days = {"since": day_of(since, "--since"), "until": day_of(until, "--until")}
    filters = {"company": company, "sector": sector, "category": category, **days}
    with research(db) as archive:
        answer = archive.search(" ".join(words), by_meaning=meaning, page=page, **filters)
    if as_json:
        print_answer(answer)
        return
    print_hits(f"Clauses for: {answer.q}", answer.hits)


def _say_clause(clause: "MarkedClause") -> None:
    say(f"{clause.number} {clause.text}".strip())
    for finding in clause.standing:
        say(f"  ! {explained(finding)}")


def _when(version: "Version") -> str:
    if version.changed_after is None or version.nature == "technical":
        return f"copy of {local(version.fetched_at)}"
    return f"between {local(version.changed_after)} and {local(version.fetched_at)}"
