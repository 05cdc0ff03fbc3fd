"""What a reviewer's forms do. Each function writes to the archive, and returns the address to go on to."""

from collections.abc import Callable
from datetime import date

from fastapi import Request
from sqlalchemy.orm import Session

from domain.clock import local_date, now
from reports.web.service import links_of
from storage.queries import review_replies, reviewing, topics
from storage.queries.reviewing import BadReview

Form = dict[str, str]
Submit = Callable[[Session, Request, Form, str], str]  # the last is the reviewer's name


def in_queue(session: Session, request: Request, form: Form, reviewer: str) -> str:
    _act(session, form.get("finding", ""), form, reviewer)
    return _same_page(request)


def on_finding(session: Session, request: Request, form: Form, reviewer: str) -> str:
    finding = request.path_params["finding"]
    clause = reviewing.find_finding(session, finding).clause.id
    _act(session, finding, form, reviewer)
    return _same_page(request) if "remark" in form else links_of(request).clause(clause)


def add_missed(session: Session, request: Request, form: Form, reviewer: str) -> str:
    details = {"quote": form.get("quote", ""), "note": form.get("note", ""), "reviewer": reviewer}
    added = reviewing.add_finding(session, request.path_params["clause"], form.get("category", ""), now(), **details)
    return links_of(request).clause(added.clause.id)


def record_reply(session: Session, request: Request, form: Form, reviewer: str) -> str:
    reference, today = request.path_params["company"], local_date(now())
    findings = [form["finding"]] if "finding" in form else []
    if form.get("record") == "forget":
        review_replies.forget_replies(session, reference, findings)
        return _same_page(request)
    try:
        day = date.fromisoformat(form.get("day", ""))
    except ValueError:
        raise BadReview("Falta la fecha, o está mal escrita.", "the day is missing or mistyped") from None
    answer = form.get("answer", "") if form.get("record") == "answer" else None
    review_replies.record_reply(session, reference, day, today, answer, findings)
    return _same_page(request)


def on_topic(session: Session, request: Request, form: Form, reviewer: str) -> str:
    if "remove" in form:
        topics.remove_topic(session, form["remove"])
    else:
        topics.save_topic(session, form.get("name", ""), form.get("q", ""), force="replace" in form)
    return "./#temas"


def _act(session: Session, finding: str, form: Form, reviewer: str) -> None:
    if "undo" in form:
        reviewing.undo(session, form["undo"])
    elif "remark" in form:
        reviewing.add_note(session, finding, form.get("private_note", ""), now(), reviewer)
    else:
        same_wording = form.get("scope") == "waiting"
        reviewing.review_finding(
            session,
            finding,
            form.get("decision", ""),
            now(),
            category=form.get("category"),
            note=form.get("note", ""),
            reviewer=reviewer,
            all_merchants=form.get("scope") == "all",
            same_wording=same_wording,
            sector=form.get("sector") if same_wording else None,
        )


def _same_page(request: Request) -> str:
    return f"./?{request.url.query}" if request.url.query else "./"
