from datetime import date

import pytest

from analysis.diff import compare
from domain.errors import BadInput, NotInArchive
from domain.findings import VerdictStatus
from domain.outcomes import Outcome
from domain.text import fold
from domain.versions import Source
from storage.queries.merchants import is_financial, lookup, merchant_profile
from storage.queries.redlines import redline
from storage.queries.terms import terms_on
from storage.queries.timelines import clause_history
from storage.queries.versions import snapshot
from storage.queries.wordings import clause_users
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT
from tests.support.stories import ARBITRATION, FAIR, SHORT_GUARANTEE, Story, at, market


def test_the_terms_on_a_day_say_how_sure_we_are(archive):
    story = market(archive)
    expected = {
        "2026-01-09": ("not-watched", None),
        "2026-01-10": ("read", story.first["pudu"]),
        "2026-01-20": ("bracketed", story.first["pudu"]),
        "2026-03-03": ("may-have-changed", story.first["pudu"]),
        "2026-03-10": ("read", story.march["pudu"]),
        "2026-06-01": ("not-read-since", story.april["pudu"]),
    }
    for day, wanted in expected.items():
        answer = story.ask(terms_on, "Electro Pudú", date.fromisoformat(day))
        assert (answer.certainty, answer.terms and answer.terms.version.id) == wanted, day
    assert story.ask(terms_on, "loica", date(2026, 4, 10)).certainty == "not-read-since"  # it blocked us that night
    assert story.ask(snapshot, story.first["pudu"], 1) == "\n".join(FAIR).encode()
    with pytest.raises(BadInput, match="year"):
        story.ask(terms_on, "pudu", date.max)


def test_a_clause_is_followed_through_rewording_removal_and_return(archive):
    story = Story(archive)
    first = story.night("2026-01-10", pudu=FAIR)["pudu"]
    story.night("2026-01-20", pudu=FAIR)
    story.night("2026-02-10", pudu=(SHORT_GUARANTEE, PAYMENT, DELIVERY))
    story.night("2026-03-10", pudu=(PAYMENT, DELIVERY))
    last = story.night("2026-04-10", pudu=(PAYMENT, DELIVERY, SHORT_GUARANTEE))["pudu"]

    timeline = story.ask(clause_history, f"{first}-2")

    assert [step.event for step in timeline.steps] == ["first-seen", "reworded", "removed", "added"]
    reworded = timeline.steps[1]
    assert (reworded.before, reworded.after[0].text) == ((GUARANTEE,), SHORT_GUARANTEE)
    assert (reworded.version.changed_after, reworded.version.fetched_at) == (at("2026-01-20"), at("2026-02-10"))
    assert timeline.current
    assert story.ask(clause_history, f"{last}-2") == timeline
    for unknown in (f"{first}-99", "nonsense", f"{first}-{'9' * 30}"):
        with pytest.raises(NotInArchive):
            story.ask(clause_history, unknown)


def test_any_two_versions_compare_in_either_order(archive):
    story = market(archive)
    changes = story.ask(redline, story.april["pudu"], story.first["pudu"], compare=compare)
    assert (changes.old.id, changes.effect) == (story.first["pudu"], "worse")
    assert set(changes.gained) == {"legal-guarantee", "access-to-justice"}
    assert [change.kind for change in changes.changes] == ["modified", "added"]
    with pytest.raises(BadInput, match="different documents"):
        story.ask(redline, story.first["pudu"], story.first["huemul"], compare=compare)


@pytest.mark.parametrize("how", [{"reextracted": True}, {"source": Source.WARC}])
def test_a_technical_version_is_never_the_merchants_change(archive, how):
    story = Story(archive)
    first = story.night("2026-01-10", pudu=FAIR)["pudu"]
    technical = story.slot_in("pudu", "2026-01-11", (*FAIR, ARBITRATION), **how)

    newest = story.ask(merchant_profile, "pudu").documents[0].versions[0]
    changes = story.ask(redline, first, technical, compare=compare)

    assert (newest.nature, newest.effect) == ("technical", None)
    assert (changes.technical, changes.effect, changes.gained) == (True, None, ())
    assert [step.event for step in story.ask(clause_history, f"{technical}-3").steps] == ["first-seen"]
    assert story.ask(clause_users, ARBITRATION).uses.items[0].already_there
    assert story.ask(lookup, "pudu.example").last_change is None


def test_the_users_of_a_clause_include_near_copies_the_earliest_first(archive):
    story = market(archive)
    story.night("2026-05-10", degu=(NO_LIABILITY, ARBITRATION.replace("la tienda", "Consolas Degú")))

    users = story.ask(clause_users, f"{story.april['pudu']}-3")

    found = [(use.company.slug, use.similarity == 1, use.already_there, use.until) for use in users.uses.items]
    assert found == [("huemul", True, True, at("2026-03-10")), ("pudu", True, False, None), ("degu", False, True, None)]
    assert story.ask(clause_users, ARBITRATION.upper()).uses.total == 3
    assert story.ask(clause_users, fold(ARBITRATION).rstrip(".")) == users
    assert story.ask(clause_users, "Un texto que nadie ha usado nunca.").uses.total == 0


def test_the_lawful_twin_of_a_flagged_clause_is_not_listed_as_its_user(archive):
    story = market(archive)
    assert [use.company.slug for use in story.ask(clause_users, SHORT_GUARANTEE).uses.items] == ["pudu"]
    assert story.ask(clause_users, SHORT_GUARANTEE).uses.items[0].since == at("2026-03-10")


def test_one_sentence_finds_the_longer_clauses_that_hold_it(archive):
    story, sentence = Story(archive), "La tienda no será responsable por ningún daño."
    story.night("2026-01-10", first=(f"{FAIR[0]} {sentence} {FAIR[1]}",), other=FAIR, hidden=(f"{sentence} {FAIR[2]}",))
    story.night("2026-01-11", second=(f"{FAIR[2]} {sentence}",), bare=(sentence,))
    story.set("hidden", withheld=True)

    uses = story.ask(clause_users, sentence).uses.items

    assert [(use.company.slug, use.within) for use in uses] == [("first", True), ("second", True), ("bare", False)]
    assert story.ask(clause_users, "tienda no sera responsable por ningun").uses.total == 3
    assert story.ask(clause_users, "La tienda").uses.total == 0


def test_only_analysed_terms_have_a_grade(archive):
    story = Story(archive)
    story.night("2026-01-10", clean=FAIR, down=Outcome.UNREACHABLE, grown=FAIR)
    story.night("2026-01-11", assess=False, foreign=FAIR)
    story.assess(status=VerdictStatus.UNSUPPORTED_LANGUAGE)
    story.night("2026-01-12", assess=False, grown=(*FAIR, ARBITRATION))

    profiles = {slug: story.ask(merchant_profile, slug) for slug in story.ids}

    assert {slug: (each.status, each.grade and each.grade.letter) for slug, each in profiles.items()} == {
        "clean": ("analysed", "A"),
        "down": ("unread", None),
        "foreign": ("unsupported-language", None),
        "grown": ("pending", None),
    }
    assert profiles["grown"].documents[0].versions[0].effect == "pending"


def test_padding_does_not_help_and_the_returns_policy_counts(archive):
    story = Story(archive)
    padding = tuple(f"El artículo {n} del catálogo se despacha en una caja." for n in range(60))
    story.night("2026-01-10", plain=(ARBITRATION,), padded=(ARBITRATION, *padding))
    assert story.ask(merchant_profile, "plain").grade == story.ask(merchant_profile, "padded").grade
    story.night("2026-01-11", kind="returns", plain=(SHORT_GUARANTEE,))
    assert story.ask(merchant_profile, "plain").grade.points == 9


def test_any_page_address_finds_its_shop_even_on_a_shared_host(archive):
    story = market(archive)
    story.shop("mall", url="https://mall.example/")
    story.shop("stall", url="https://mall.example/tiendas/stall")

    found = story.ask(lookup, "http://WWW.pudu.example/productos/tv?utm_source=x#precio")

    assert (found.company.slug, found.grade.letter, found.last_change.id) == ("pudu", "D", story.april["pudu"])
    assert story.ask(lookup, "https://mall.example/tiendas/stall/carro").company.slug == "stall"
    assert story.ask(lookup, "https://mall.example/tiendas/stallion").company.slug == "mall"
    story.set("stall", withheld=True)
    for address in ("https://mall.example/tiendas/stall/carro", "https://otra.example/"):
        with pytest.raises(NotInArchive):
            story.ask(lookup, address)


@pytest.mark.parametrize("name", ["finance", "Insurance", "Banca", "Seguros", "Compañía Aseguradora", "Créditos"])
def test_banks_and_insurers_are_recognised(name):
    assert is_financial(name)
    assert not is_financial("electronics", "Seguridad Total")
