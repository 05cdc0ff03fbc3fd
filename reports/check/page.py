"""The page. It is sent as it is made, so that it shows progress with no script."""

from collections.abc import AsyncIterator

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from reports.check.admission import Limits
from reports.check.notices import Refused
from reports.check.steps import Advance, Steps
from reports.pages.rendering import render
from reports.web.service import links_of, page_response, publisher_for

_STEPS_GO_HERE = "<!-- steps -->"  # in check/frame.html


def form_page(request: Request, limits: Limits, refused: Refused | None = None, pasted: str = "") -> Response:
    values = {"limits": limits, "problem": refused and refused.notice, "pasted": pasted}
    return page_response(request, "check/form", values, refused.status if refused else 200)


def result_page(request: Request, steps: Steps, pasted: str) -> Response:
    def part(name: str, data: object = None) -> str:
        return render(f"check/{name}", links_of(request), publisher_for(request), data=data, pasted=pasted)

    async def parts() -> AsyncIterator[str]:
        opening, closing = part("frame").split(_STEPS_GO_HERE)
        yield opening
        async for step in steps:
            name = "progress" if isinstance(step, Advance) else "failure" if isinstance(step, Refused) else "result"
            yield await run_in_threadpool(part, name, step)
        yield closing

    return StreamingResponse(parts(), media_type="text/html")
