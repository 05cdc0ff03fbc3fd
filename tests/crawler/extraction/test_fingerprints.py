import pytest

from crawler.extraction import fingerprint
from tests.crawler.extraction.samples import TERMS, page, shop


def of(markup):
    return fingerprint(page(shop(TERMS + markup)))


@pytest.mark.parametrize(
    "template",
    [
        '<script nonce="{0}">if (a < {0}) show("<p>{0}</p>")</script>',
        "<style>.c{0} > p {{ top: 0 }}</style>",
        "<!-- served in {0} ms > cache -->",
        '<input type="hidden" name="token" value="{0}">',
    ],
)
def test_volatile_markup_does_not_count(template):
    assert of(template.format(1)) == of(template.format(2))


@pytest.mark.parametrize(
    "template",
    [
        "<p>Plazo de {} días</p>",
        "<p>Si el peso es < {} kg y el valor > 0</p>",
        "<div hidden>{}</div>",
        '<script src="a.js"/><p>{}</p>',
        "<script>a</SCRIPT><p>{}</p>",
        "<!--><p>{}</p><!-- a -->",
        "<script-box>{}</script-box>",
    ],
)
def test_text_always_counts(template):
    assert of(template.format(1)) != of(template.format(2))


def test_in_plain_text_nothing_is_markup():
    assert fingerprint(page("Escriba a <a@x.example>", "a.txt")) != fingerprint(
        page("Escriba a <b@x.example>", "a.txt")
    )
