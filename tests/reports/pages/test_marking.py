from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from domain.effects import Effect
from domain.outcomes import Outcome
from domain.taxonomy import Group, categories
from reports.pages.marking import mark_search, redline, word_changes
from reports.pages.wording import labels
from storage.queries.timelines import Event
from storage.queries.versions import Nature

TEXTS = st.lists(st.sampled_from(["de", "6", "1.000", "meses", " ", " ", ", ", "no ", "<b>", "&", "\n", "año"])).map(
    "".join
)


def test_a_redline_marks_whole_words_and_numbers():
    marked = redline(["El cargo es de $1.000 y no se devuelve."], ["El cargo es de $1.500 y se devuelve."])
    assert marked == "El cargo es de $<del>1.000</del> <ins>1.500</ins> y <del>no</del> se devuelve."


@given(TEXTS, TEXTS)
def test_a_redline_spells_both_texts(before, after):
    runs = list(word_changes(before, after))
    assert "".join(kept + inserted for kept, _, inserted in runs) == after
    assert "".join("".join(kept + deleted for kept, deleted, _ in runs).split()) == "".join(before.split())
    assert {element.tag for element in html.fromstring(f"<p>{redline([before], [after])}</p>").iter()} <= {
        "p",
        "ins",
        "del",
    }


def test_search_marks_the_words_as_the_merchant_wrote_them():
    marked = mark_search("<GARANTÍAS> de 30 días, no de 30 meses", 'garantia "30 dias" -meses')
    assert marked == "&lt;<mark>GARANTÍAS</mark>&gt; de <mark>30 días</mark>, no de 30 meses"


def test_everything_that_pages_name_has_its_words():
    for group, names in {"outcomes": Outcome, "events": Event, "natures": Nature, "effects": Effect}.items():
        assert labels()[group].keys() >= set(names)
    assert labels()["law"].keys() == {"gray"} | {
        slug for slug, each in categories().items() if each.group is not Group.GRAY
    }
