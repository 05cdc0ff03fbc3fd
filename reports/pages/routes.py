"""Every page: its stable address, its address in the API, its template and the query that feeds both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from storage.queries import (
    before_after,
    categories,
    merchants,
    nights,
    overview,
    rankings,
    redlines,
    reviewing,
    search,
    terms,
    timelines,
    trends,
    wordings,
)


@dataclass(frozen=True, slots=True)
class Route:
    path: str
    api: str | None
    template: str  # empty for a page that `reports.review` serves
    query: Callable[..., Any] | None
    static: bool = True  # False if it answers a form, or is one of a long tail that few people read


ROUTES = {
    "home": Route("", "overview", "home", overview.overview),
    "companies": Route("empresas/", "companies", "companies", rankings.directory),
    "company": Route("empresas/{company}/", "companies/{company}", "company", merchants.merchant_profile),
    "on_day": Route("empresas/{company}/fecha/", "companies/{company}/terms", "on_day", terms.terms_on, False),
    "version": Route("versiones/{version}/", "versions/{version}", "version", terms.version_terms),
    "changes": Route("cambios/", "changes", "changes", nights.recent_changes),
    "redline": Route("cambios/{old}/{new}/", "changes/{old}/{new}", "redline", redlines.redline),
    "clause": Route("clausulas/{clause}/", "clauses/{clause}", "clause", timelines.clause_history, False),
    "users": Route("textos/", "wordings", "users", wordings.clause_users, False),
    "wording": Route("textos/{clause}/", "wordings/{clause}", "users", wordings.clause_users, False),
    "categories": Route("categorias/", "categories", "categories", categories.prevalence),
    "category": Route("categorias/{category}/", "categories/{category}", "category", categories.category_profile),
    "movements": Route(
        "categorias/{category}/{year}/", "categories/{category}/{year}", "movements", categories.movements
    ),
    "topic": Route("temas/{topic}/", "topics/{topic}", "topic", categories.topic_profile),
    "sectors": Route("sectores/", "sectors", "sectors", rankings.sectors),
    "sector": Route("sectores/{sector}/", "sectors/{sector}", "ranking", rankings.ranking),
    "ranking": Route("ranking/", "ranking", "ranking", rankings.ranking),
    "trends": Route("tendencias/", "trends", "trend", trends.trend),
    "trend": Route("tendencias/{category}/", "trends/{category}", "trend", trends.trend),
    "before_after": Route(
        "tendencias/{category}/antes-y-despues/",
        "trends/{category}/before-after",
        "before_after",
        before_after.before_after,
    ),
    "families": Route("plantillas/", "families", "families", rankings.families),
    "family": Route("plantillas/{family}/", "families/{family}", "family", rankings.family_members),
    "health": Route("noches/", "nights", "health", nights.crawl_health),
    "last_night": Route("noches/ultima/", "nights/last", "night", nights.night_report),
    "night": Route("noches/{night}/", "nights/{night}", "night", nights.night_report),
    "search": Route("buscar/", "search", "search", search.search, False),
    "queue": Route("revision/", "findings", "", categories.current_findings, False),
    "finding": Route("revision/{finding}/", "findings/{finding}", "", reviewing.find_finding, False),
    "method": Route("metodologia/", None, "method", None),
    "api": Route("datos/", None, "api", None),
    "sign_in": Route("entrar/", None, "", None, False),
}

# What is not a page. The reports come in each language; the rest are the same for both.
REPORTS = {"report_html": "empresas/{company}/informe.html", "report_pdf": "empresas/{company}/informe.pdf"}
FILES = {
    "style": "estilo.css",
    "icon": "icono.svg",
    "finder": "buscar.js",
    "names": "nombres.js",
    "evidence": "versiones/{version}/evidencia-{number}.{suffix}",
    "feed": "feed.xml",
    "merchant_feed": "empresas/{company}/feed.xml",
    "category_feed": "categorias/{category}/feed.xml",
}
ASSETS = {"style": "style.css", "icon": "icon.svg", "finder": "finder.js"}
API = "api/v1/"
