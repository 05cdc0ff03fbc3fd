"""A study's workbook as a download, for the operator and reviewers."""

import io
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from letrachica.research.studies import StudyRequest, obtain_study
from reports.pages.links import LANGUAGES, prefix
from reports.studies.workbook import write_study
from reports.web.access import refuse_cross_site
from reports.web.service import links_of, service_of

PATH = "estudio.xlsx"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
Several = Annotated[list[str], Query(default_factory=list)]


def study_router() -> APIRouter:
    router = APIRouter(dependencies=[Depends(refuse_cross_site)], include_in_schema=False)
    for language in LANGUAGES:
        router.add_api_route(f"/{prefix(language)}{PATH}", _download)
    return router


def _download(
    request: Request, sector: Several, topic: Several, by: Several, date: str | None = None, id: str | None = None
) -> Response:
    """It freezes the study, which asking twice does only once."""
    service = service_of(request)
    if not service.visitor_of(request).may_review:
        raise HTTPException(403, "a study holds unreviewed findings and the list's own columns; sign in to get it")
    sectors, topics, columns = ([each for each in asked if each] for asked in (sector, topic, by))  # a form's blanks
    id, study = obtain_study(service.archive, StudyRequest(id, date, sectors=sectors, topics=topics, by=columns))
    file = io.BytesIO()
    write_study(study, id, file, links_of(request).language)
    headers = {"Content-Disposition": f'attachment; filename="estudio-{id}.xlsx"', "Cache-Control": "no-store"}
    return Response(file.getvalue(), media_type=XLSX, headers=headers)
