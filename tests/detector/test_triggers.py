import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from detector.fitting import fit_detector
from detector.triggers import find_triggers
from tests.detector.clauses import NEW_FORUM, ROWS

DETECTOR = fit_detector(ROWS, ("es",))


def test_each_category_has_its_own_words():
    text = "No seremos responsables por daños, y las partes se someten a los tribunales de Osorno."
    liability, forum = map(" ".join, find_triggers(DETECTOR, [(text, "liability-limit"), (text, "forum-choice")]))
    assert "responsables" in liability and "tribunales" not in liability
    assert "tribunales" in forum and "responsables" not in forum


def test_triggers_keep_the_spelling_of_the_page():
    text = unicodedata.normalize("NFD", "Por ½ día NO SERÁ RESPON\u00adSABLE POR NINGÚN DAÑO.")
    [triggers] = find_triggers(DETECTOR, [(text, "liability-limit")])
    assert any("RESPON\u00adSABLE" in trigger for trigger in triggers)
    assert all(trigger in text for trigger in triggers)


def test_a_category_that_was_never_learnt_is_explained_too():
    assert find_triggers(DETECTOR, [(NEW_FORUM, "court-jurisdiction")])[0]


@given(st.text(max_size=30), st.text(max_size=30))
def test_triggers_are_always_verbatim(before, after):
    texts = [before, f"{before} se someten a los tribunales {after}"]
    for text, triggers in zip(texts, find_triggers(DETECTOR, [(text, "forum-choice") for text in texts]), strict=True):
        assert all(trigger and trigger in text for trigger in triggers)
