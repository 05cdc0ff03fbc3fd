import re
from collections import Counter

import pytest

from analysis.examples import builtin_examples
from analysis.examples.loading import read_topic
from domain.errors import BadInput
from domain.findings import LabelledClause
from domain.taxonomy import categories
from domain.text import clean, fold

UNFAIR_TOS = {
    "access-to-justice", "discretion", "foreign-law", "forum-choice", "liability-limit", "tacit-acceptance",
    "unilateral-change", "unilateral-termination",
}  # fmt: skip


@pytest.mark.parametrize(("language", "slugs", "least"), [("es", set(categories()), 15), ("en", UNFAIR_TOS, 7)])
def test_every_category_is_covered_in_several_groups(language, slugs, least):
    for slug in slugs:
        found = [example for example in builtin_examples(language) if slug in example.categories]
        assert len(found) >= least, slug
        # With a single group, cross-validation would have to find a category that it never saw.
        assert len({example.merchant for example in found}) >= 2, slug


@pytest.mark.parametrize("language", ["es", "en"])
def test_examples_are_well_formed_and_balanced(language):
    examples = builtin_examples(language)
    for example in examples:
        assert len(set(example.categories)) == len(example.categories) <= 2, example
        assert set(example.categories) <= set(categories()), example
        assert example.source == "model-written"
        assert example.text == clean(example.text)
    assert 0.35 < sum(bool(example.categories) for example in examples) / len(examples) < 0.55


def test_no_text_repeats_even_with_other_accents_or_punctuation():
    examples = builtin_examples("es") + builtin_examples("en")
    wordings = Counter(" ".join(re.findall(r"\w+", fold(example.text))) for example in examples)
    assert [wording for wording, count in wordings.items() if count > 1] == []


def test_examples_name_only_fictional_hosts():
    text = " ".join(example.text for language in ("es", "en") for example in builtin_examples(language))
    assert set(re.findall(r"(?:@|www\.|://)[\w.-]+\.(\w+)", text)) == {"example"}


@pytest.mark.parametrize("language", ["pt", "und", "", "..", "__pycache__"])
def test_other_languages_have_no_examples(language):
    assert builtin_examples(language) == []


def test_a_caller_cannot_spoil_the_next_call():
    builtin_examples().clear()
    assert builtin_examples()


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_group_keeps_a_clause_with_its_look_alike(tmp_path, encoding, newline):
    file = tmp_path / "refunds.toml"
    content = """[final]\n"legal-guarantee + ret" = '''\nSin devolución.\n\n'''\nFair = '''\n  Con devolución.\n'''\n"""
    file.write_text(content, encoding, newline=newline)
    assert read_topic(file) == [
        LabelledClause("Sin devolución.", ("legal-guarantee", "withdrawal-right"), "refunds/final", "model-written"),
        LabelledClause("Con devolución.", (), "refunds/final", "model-written"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[a]\nwarranty = 'Texto.'", "unknown category 'warranty'"),
        (b"[a]\nfair = 3", "one clause per line"),
        (b"fair = 'Texto.'", r"under a \[group\] heading"),
        (b"[a]\nfair = 'Uno.'\nfair = 'Dos.'\n", "line 3"),
        ("[a]\nfair = 'Garantía.'".encode("cp1252"), "UTF-8"),
    ],
)
def test_a_broken_edit_names_the_file_and_the_cause(tmp_path, content, cause):
    file = tmp_path / "edited.toml"
    file.write_bytes(content)
    with pytest.raises(BadInput, match=rf"^edited\.toml: .*{cause}"):
        read_topic(file)
