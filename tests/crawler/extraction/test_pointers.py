import pytest

from crawler.extraction import base_url, frames, meta_refresh, next_page, parse_html
from tests.crawler.extraction.samples import page

HOME = "https://copihue.example"


def test_base_href_moves_relative_links():
    based = page('<html><head><base href="/cl/"></head>')
    assert base_url(based, parse_html(based)) == f"{HOME}/cl/"
    assert base_url(page(""), parse_html(page(""))) == f"{HOME}/terminos"


@pytest.mark.parametrize(
    ("content", "target"),
    [
        ("0; URL='/legal'", f"{HOME}/legal"),
        ("3;url=nuevo", f"{HOME}/nuevo"),
        ("1800; url=/salir", None),
        ("5", None),
        ("0; url=javascript:void(0)", None),
    ],
)
def test_only_a_prompt_refresh_to_another_page_is_a_redirect(content, target):
    assert meta_refresh(page(f'<html><meta http-equiv="Refresh" content="{content}">')) == target


def test_frames_skip_widgets_and_open_viewers():
    markup = (
        '<html><iframe src="https://video.example/youtube/1"></iframe><iframe src="/pixel" width="0"></iframe>'
        '<iframe src="/visor.html?file=%2Fdocs%2Ft.pdf"></iframe><object data="legal.html"></object>'
    )
    assert frames(page(markup)) == [f"{HOME}/docs/t.pdf", f"{HOME}/legal.html"]


@pytest.mark.parametrize(
    ("here", "link", "following"),
    [
        ("/terminos", '<a href="?page=2">Siguiente »</a>', "/terminos?page=2"),
        ("/t?id=7", '<a href="t?id=7&amp;page=2#top">2</a>', "/t?id=7&page=2"),
        ("/legal/terminos", '<base href="/"><a href="legal/terminos/2">2</a>', "/legal/terminos/2"),
        ("/terminos/2/", '<a href="/terminos/3/">3</a>', "/terminos/3/"),
        ("/terminos", '<a rel="next" href="/privacidad">Siguiente</a>', None),
        ("/terminos?page=2", '<a href="?page=1">1</a>', None),
    ],
)
def test_the_next_page_is_of_the_same_document(here, link, following):
    assert next_page(page(f"<html>{link}", HOME + here)) == (following and HOME + following)
