"""The labelled examples that the approaches are measured on."""

from dataclasses import dataclass

from domain.documents import Page


@dataclass(frozen=True, slots=True)
class LabelledLink:
    url: str
    text: str
    is_terms: bool
    language: str


@dataclass(frozen=True, slots=True)
class LabelledPage:
    page: Page
    is_terms: bool


@dataclass(frozen=True, slots=True)
class Landing:
    page: Page
    terms_hrefs: tuple[str, ...]  # as written in the page; empty if it links no terms


@dataclass(frozen=True, slots=True)
class Dataset:
    links: tuple[LabelledLink, ...]
    pages: tuple[LabelledPage, ...]
    landings: tuple[Landing, ...]
