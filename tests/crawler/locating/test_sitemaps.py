import gzip

import pytest

from crawler.locating import sitemap_candidates
from crawler.locating.sitemaps import MOST_ADDRESSES, MOST_BYTES, MOST_CHILDREN
from domain.documents import Page
from tests.crawler.locating.pages import HOME

PATHS = ["productos/termo", "terminos-y-condiciones-sorteo", "p?a=1&amp;b=terminos", "terminos-y-condiciones"]


def xml(paths, root="urlset"):
    return f"<{root}>{''.join(f'<url><loc>{HOME}{path}</loc></url>' for path in paths)}</{root}>".encode()


def read(body):
    found, children = sitemap_candidates(Page(f"{HOME}sitemap.xml", body), HOME)
    return [candidate.url.removeprefix(HOME) for candidate in found], [url.removeprefix(HOME) for url in children]


@pytest.mark.parametrize(
    "body",
    [
        xml(PATHS),
        gzip.compress(xml(PATHS), mtime=0),
        xml(PATHS).decode().encode("utf-16"),
        xml(PATHS)[:-12],
        xml(PATHS).replace(b"<loc>", b"<sm:loc>\n <![CDATA[").replace(b"</loc>", b"]]></sm:loc>"),
        "\r\n".join(HOME + path for path in PATHS).encode(),
    ],
    ids=["xml", "gzip", "utf-16", "cut", "cdata", "text"],
)
def test_every_form_gives_the_same_candidates(body):
    assert read(body) == (["terminos-y-condiciones", "p?a=1&b=terminos"], [])


def test_an_index_gives_its_pages_first_and_never_its_goods_or_itself():
    names = ["sitemap.xml", "sitemap_products_1.xml", "post-sitemap.xml", "otros.xml", "wp-sitemap-posts-page-1.xml"]
    assert read(xml(names, "sitemapindex")) == ([], ["wp-sitemap-posts-page-1.xml", "otros.xml"])


def test_nothing_past_a_limit_is_read():
    assert len(read(xml((f"s{n}.xml" for n in range(50)), "sitemapindex"))[1]) == MOST_CHILDREN
    assert read(xml(["terminos", *["p"] * MOST_ADDRESSES, "terms"]))[0] == ["terminos"]
    assert read(gzip.compress(xml(["terminos"]) + b" " * MOST_BYTES + xml(["terms"]), 1))[0] == ["terminos"]


@pytest.mark.parametrize("body", [b"", b"\x1f\x8bnot gzip", b"<html>404</html>", b"<loc>file:///terminos</loc>"])
def test_anything_else_gives_nothing(body):
    assert read(body) == ([], [])
