"""The page, and what its forms do."""

from fastapi import HTTPException, Request, Response
from sqlalchemy.orm import Session

from domain.clock import now
from domain.errors import BadInput, NotInArchive
from domain.kinds import TERMS
from domain.merchants import web_address
from reports.review.forms import Form
from reports.review.pages import Problem
from reports.web import access
from reports.web.service import links_of, page_response, service_of
from storage import discovery, documents, merges
from storage.merchants import find_merchant
from storage.queries.discovery import Waiting, doubtful_sellers, doubtful_terms, merge_proposals
from storage.queries.reviewing import BadReview

PATH = "revision/decisiones/"
AT_ONCE = 20  # of each kind


def show(request: Request, typed: Form, problem: Problem | None) -> Response:
    _require_operator(request)
    page = _page_number(request)
    start = (page - 1) * AT_ONCE
    with service_of(request).archive.read() as session:
        proposals = merge_proposals(session)
        waiting = {
            "sellers": doubtful_sellers(session, AT_ONCE, start),
            "terms": doubtful_terms(session, AT_ONCE, start),
            "merges": Waiting(len(proposals), proposals[start : start + AT_ONCE]),
        }
    values = {
        "reviewer": access.reviewer_of(request),
        "form_key": access.form_key(request),
        "typed": typed,
        "problem": problem,
        "page": page,
        "more": any(each.total > start + AT_ONCE for each in waiting.values()),
    }
    response = page_response(request, "decisions/page", values | waiting, 400 if problem else 200)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


def submit(session: Session, request: Request, form: Form, reviewer: str) -> str:
    _require_operator(request)
    action, site = form.get("action"), form.get("site", "")
    if action in ("watch", "leave-out") and site.isdecimal() and len(site) < 18:
        try:
            discovery.settle(session, int(site), action == "watch", now())
        except NotInArchive as error:
            raise BadReview("Ese sitio ya no espera una decisión.", str(error)) from None
        section = "sitios"
    elif action in ("pin", "pause"):
        merchant, section = find_merchant(session, form.get("merchant", "")), "terminos"
        if action == "pause":
            merchant.paused = True
        else:
            documents.pin(session, documents.document_of(session, merchant.id, TERMS), _pasted(form), now())
    elif action in ("merge", "apart"):
        one, other = (find_merchant(session, form.get(name, "")) for name in ("merchant", "into"))
        (merges.merge if action == "merge" else merges.keep_apart)(session, one, other, now())
        section = "fusiones"
    else:
        raise BadReview("El formulario no dice qué hacer.", "the form does not say what to do")
    return f"{links_of(request).other(PATH)}?page={_page_number(request)}#{section}"


def _pasted(form: Form) -> str:
    try:
        return web_address(form.get("url", ""))
    except BadInput as error:
        raise BadReview("Pega una sola dirección web, como https://tienda.example/terminos.", str(error)) from None


def _page_number(request: Request) -> int:
    typed = request.query_params.get("page", "")[:6]
    return max(int(typed), 1) if typed.isdecimal() else 1


def _require_operator(request: Request) -> None:
    """Raise 403 unless the operator is signed in. A reviewer may judge findings, but not choose whom we watch."""
    if not (reviewer := access.reviewer_of(request)) or not reviewer.operator:
        raise HTTPException(403, "only the operator decides whom we watch; sign in with the operator's token")
