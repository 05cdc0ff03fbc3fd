"""The letter to the merchant and the complaint to SERNAC, as Word drafts. Their words are in `letters.toml`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import groupby
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import Cm, Pt, RGBColor

from domain.clock import local_date
from reports.pages.wording import Wording
from storage.queries.review_cases import Case, Claim
from storage.queries.timelines import Event

FONT = "Times New Roman"
_WORDS = Wording("es")
_PIECE = re.compile(r"(\{\w+\}|\[[^\]]*\])")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLES = {"heading": "Heading 1", "claim": "Heading 2", "item": "List Number"}


def write_letter(name: str, case: Case, when: datetime) -> bytes:
    """Return the draft as a Word file. `name` is "letter" or "complaint"."""
    profile, wording = case.profile, _wording()[name]
    values = {"name": profile.company.name, "url": profile.url, "today": _WORDS.day(when)}
    values |= {key: value for key, value in (("legal_name", profile.legal_name), ("rut", profile.rut)) if value}
    draft = _Draft(wording["title"].format(**values), when)
    if any(claim.unreviewed for claim in case.claims):
        draft.add("body", f"[{_phrase('draft')}]")
    if profile.legal_name or profile.rut:
        draft.add("body", f"[{_phrase('check_identity')}]")
    for style, text in wording["paragraphs"]:
        if style == "claims":
            for number, claim in enumerate(case.claims, 1):
                _add_claim(draft, number, claim)
        elif style == "replies":
            _add_replies(draft, case)
        elif not any(f"{{{key}}}" in text for key, value in values.items() if not value):
            for key in {"legal_name", "rut"} - values.keys():
                text = text.replace(f"{{{key}}}", _phrase(f"unknown_{key}"))
            draft.add(style, text, **values)
    return draft.saved()


class _Draft:
    def __init__(self, title: str, when: datetime) -> None:
        self._document = document = Document()
        about = document.core_properties
        about.title, about.author, about.comments, about.language = _NOT_XML.sub("", title)[:250], "", "", "es-CL"
        about.created = about.modified = when
        section = document.sections[0]
        section.left_margin = section.right_margin = Cm(3)
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
        for name in ("Normal", "Quote", *_STYLES.values()):
            style = document.styles[name]
            fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
            fonts.attrib.clear()  # the theme's fonts would win over ours
            style.font.name, style.font.size, style.font.color.rgb = FONT, Pt(11.5), RGBColor(0, 0, 0)
            style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(8), 1.05
        quote = document.styles["Quote"].paragraph_format
        quote.left_indent = quote.right_indent = Cm(1)
        document.styles["Heading 1"].paragraph_format.space_before = Pt(14)
        for language in document.styles.element.iter(qn("w:lang")):
            language.set(qn("w:val"), "es-CL")

    def add(self, style: str, template: str, **values: object) -> None:
        """Add a paragraph from a template.

        Only the template, which is ours, is searched for blanks to highlight. The values go in as plain text.
        """
        paragraph = self._document.add_paragraph(style=_STYLES.get(style))
        for piece in filter(None, _PIECE.split(template)):
            run = paragraph.add_run(_NOT_XML.sub("", str(values[piece[1:-1]])) if piece[0] == "{" else piece)
            if piece[0] == "[":
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW
            if style == "subject":
                run.bold = True
        layout = paragraph.paragraph_format
        if style in ("right", "signature"):
            layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT if style == "right" else WD_ALIGN_PARAGRAPH.CENTER
        if style == "signature":
            layout.space_before, layout.keep_together = Pt(42), True
        if style in ("closing", "lead-in"):
            layout.keep_with_next = True

    def quote(self, text: str, passages: Sequence[str] = ()) -> None:
        """Quote a text, with these passages underlined."""
        text, paragraph = f"«{text}»", self._document.add_paragraph(style="Quote")
        spans = [range(text.index(each), text.index(each) + len(each)) for each in passages if each in text]
        for underlined, places in groupby(range(len(text)), lambda place: any(place in span for span in spans)):
            paragraph.add_run(_NOT_XML.sub("", "".join(text[place] for place in places))).underline = underlined or None

    def saved(self) -> bytes:
        file = BytesIO()
        self._document.save(file)
        return file.getvalue()


def _add_claim(draft: _Draft, number: int, claim: Claim) -> None:
    names = "; ".join(dict.fromkeys(_WORDS.category(finding.category) for finding in claim.findings))
    draft.add("claim", "{number}. {names}", number=number, names=names)
    draft.quote(claim.clause.text, [finding.evidence for finding in claim.findings])
    if claim.version.ocr:
        draft.add("body", f"[{_phrase('ocr')}]")
    reasons = dict.fromkeys((f.reason_es, f.article, f.review is None) for f in claim.findings)
    for reason, article, unreviewed in reasons:
        mark = f"[{_phrase('unreviewed')}] " if unreviewed else ""
        draft.add("body", mark + _phrase("reason"), reason=reason, article=article)

    since, has_address = claim.since.version, claim.version.url.startswith(("http://", "https://"))
    after = since.changed_after if claim.was_changed else None
    when = "on" if after and local_date(after) == local_date(since.fetched_at) else "between"
    days = {"after": after and _WORDS.day(after), "day": _WORDS.day(since.fetched_at)}
    change = "retitled" if claim.since.event is Event.RETITLED else "changed"
    before = claim.since.before if after and claim.since.before != (claim.clause.text,) else ()
    place = " ".join(filter(None, (claim.clause.number, *claim.clause.heading[-1:])))
    sentences = ["source" if has_address else "source_without_address", change if after else "first_seen", "last_seen"]
    draft.add(
        "lead-in" if before else "body",
        " ".join(map(_phrase, [*sentences, "before"] if before else sentences)),
        document=_WORDS.label("kinds", claim.version.kind),
        place=f", sección «{place}»" if place else "",
        url=claim.version.url,
        seen=_WORDS.day(claim.last_seen),
        when=_phrase(when).format(**days),
        **days,
    )
    for text in before:
        draft.quote(text)


def _add_replies(draft: _Draft, case: Case) -> None:
    told: dict[date, dict[str, None]] = defaultdict(dict)
    answers: set[tuple[date, str]] = set()
    for each in case.follow_ups:
        if each.reply.told_on:
            told[each.reply.told_on][_WORDS.category(each.category).lower()] = None
        if each.reply.answered_on:
            answers.add((each.reply.answered_on, each.reply.answer or ""))
    for day, names in sorted(told.items()):
        draft.add("body", _phrase("told"), day=_WORDS.day(day), categories="; ".join(names))
    for day, answer in sorted(answers):
        draft.add("lead-in", _phrase("answered"), day=_WORDS.day(day))
        draft.quote(answer)
    if not answers:
        draft.add("body", _phrase("unanswered" if told else "not_told"))


def _phrase(name: str) -> str:
    return str(_wording()["phrases"][name])


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(files("reports.dossier").joinpath("letters.toml").read_text("utf-8"))
