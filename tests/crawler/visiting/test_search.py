from domain import kinds
from domain.outcomes import Outcome
from domain.visits import FoundBy
from tests.support.crawling import Watched, night, target, text_of
from tests.support.web import CHALLENGE, TERMS_LINK, Answer, home_page, html, redirect, returns_page, terms_page

TERMS = terms_page()
NEW_LINK = ("/legal/terminos-2", "Términos y condiciones")
RETURNS_LINK = ("/devoluciones", "Cambios y devoluciones")


def test_each_way_of_finding_the_terms(shop):
    elsewhere = shop({"/terminos": TERMS})
    mapped = shop({"/": home_page(), "/c/terminos-de-uso": TERMS})
    mapped.pages["/robots.txt"] = f"Sitemap: {mapped.url}/index.xml"
    mapped.pages["/index.xml"] = f"<sitemapindex><sitemap><loc>{mapped.url}/pages.xml</loc></sitemap></sitemapindex>"
    mapped.pages["/pages.xml"] = f"<urlset><url><loc>{mapped.url}/c/terminos-de-uso</loc></url></urlset>"
    refresh = html("", head='<meta http-equiv="refresh" content="0;url=/es/">')
    index = home_page(("/a/terminos-de-uso", "Términos de uso"))
    helped = {"/": home_page(("/ayuda", "Centro de ayuda")), "/ayuda": home_page(("/legal", "Legal"))}
    cases = [
        (shop({"/": home_page(TERMS_LINK), "/terminos": TERMS}), "/terminos", FoundBy.LINK),
        (shop({"/": refresh, "/es/": home_page(TERMS_LINK), "/terminos": TERMS}), "/terminos", FoundBy.LINK),
        (shop({"/": home_page((f"{elsewhere.url}/terminos", "Términos"))}), f"{elsewhere.port}/terminos", FoundBy.LINK),
        (shop({"/": home_page(TERMS_LINK, NEW_LINK), NEW_LINK[0]: TERMS}), NEW_LINK[0], FoundBy.LINK),
        (shop({"/": TERMS}), "/", FoundBy.LINK),
        (shop({**helped, "/legal": home_page(TERMS_LINK), "/terminos": TERMS}), "/terminos", FoundBy.HUB),
        (shop({"/": home_page(TERMS_LINK), "/terminos": index, "/a/terminos-de-uso": TERMS}), "-uso", FoundBy.HUB),
        (mapped, "/c/terminos-de-uso", FoundBy.SITEMAP),
        (shop({"/": home_page(), "/policies/terms-of-service": TERMS}), "-service", FoundBy.USUAL_PATH),
    ]
    visits = night(*(target(f"{one.url}/") for one, _, _ in cases))
    for visit, (_, ending, found_by) in zip(visits, cases, strict=True):
        [reading] = visit.readings
        assert reading.outcome is Outcome.NEW, (ending, reading.detail)
        assert reading.location.url.endswith(ending)
        assert reading.location.found_by is found_by
        assert visit.home_read
    assert [visits[n].readings[0].presentation.linked_from_home for n in (0, 5, 8)] == [True, None, False]


def test_a_fruitless_search_keeps_to_its_budget(shop):
    bare = shop({"/": home_page()})
    assert night(target(bare.url), search_budget=4)[0].readings[0].outcome is Outcome.NOT_FOUND
    assert len(bare.seen) == 2 + 4


def test_a_block_or_a_fault_ends_the_search(shop):
    spare = {"/policies/terms-of-service": TERMS}
    shops = [
        shop({"/": CHALLENGE, **spare}),
        shop({"/": home_page(TERMS_LINK), "/terminos": Answer(status=403), **spare}),
        shop({"/": home_page(TERMS_LINK), "/terminos": Answer(status=500), **spare}),
    ]
    visits = night(*(target(one.url) for one in shops))
    assert [visit.readings[0].outcome for visit in visits] == [Outcome.BLOCKED, Outcome.BLOCKED, Outcome.UNREACHABLE]
    assert [one.paths[2:] for one in shops] == [[], ["/terminos"], ["/terminos"]]


def test_an_address_that_dies_or_moves(shop):
    watched = Watched(own := shop({"/": home_page(TERMS_LINK), "/terminos": TERMS}))
    watched.check()
    own.pages = {"/": home_page(NEW_LINK), NEW_LINK[0]: terms_page(days=9)}
    reading = watched.check()
    assert (reading.outcome, reading.location.url) == (Outcome.CHANGED, own.url + NEW_LINK[0])

    own.pages |= {NEW_LINK[0]: redirect("/v3"), "/v3": terms_page(days=9)}
    reading = watched.check()
    assert (reading.outcome, reading.location) == (Outcome.UNCHANGED, None)

    own.pages[NEW_LINK[0]] = redirect("/v3", 301)
    assert watched.check().location.url == f"{own.url}/v3"
    reading = watched.check(home_due=True)
    assert (reading.outcome, reading.location) == (Outcome.UNCHANGED, None)


def test_a_dead_address_that_is_still_linked_is_not_replaced_at_once(shop):
    pages = {"/": home_page(TERMS_LINK), "/terminos": TERMS, "/policies/terms-of-service": terms_page(days=9)}
    watched = Watched(own := shop(pages))
    watched.check()
    del own.pages["/terminos"]
    assert [watched.check().outcome for _ in range(3)] == [Outcome.NOT_FOUND, Outcome.NOT_FOUND, Outcome.CHANGED]


def test_a_newly_linked_file_wins_when_the_home_page_is_due(shop):
    watched = Watched(own := shop({"/": home_page(TERMS_LINK), "/terminos": TERMS, NEW_LINK[0]: terms_page(days=9)}))
    watched.check()
    own.pages["/"] = home_page(NEW_LINK, TERMS_LINK)
    assert watched.check(home_due=True).outcome is Outcome.UNCHANGED

    own.pages["/"] = home_page(NEW_LINK)
    assert watched.check().outcome is Outcome.UNCHANGED
    assert own.paths == ["/robots.txt", "/terminos"]
    assert "9 días" in text_of(watched.check(home_due=True))


def test_a_pinned_address_is_never_replaced(shop):
    own = shop(
        {"/": home_page(TERMS_LINK), "/terminos": terms_page(days=9), "/pin": redirect("/v2", 301), "/v2": TERMS}
    )
    watched = Watched(own, pin="/pin")
    reading = watched.check(home_due=True)
    assert "5 días" in text_of(reading)
    assert reading.location.url == f"{own.url}/pin"
    del own.pages["/pin"]
    reading = watched.check(home_due=True)
    assert (reading.outcome, reading.location) == (Outcome.NOT_FOUND, None)
    assert "/terminos" not in own.paths


def test_the_returns_policy_is_tracked_once_linked(shop):
    watched = Watched(own := shop({"/": home_page(TERMS_LINK), "/terminos": TERMS, "/devoluciones": returns_page()}))

    def tonight(**options):
        watched.check(**options)
        return [(reading.kind, reading.outcome) for reading in watched.visit.readings[1:]]

    assert tonight() == []
    own.pages["/"] = home_page(TERMS_LINK, RETURNS_LINK)
    assert tonight(home_due=True) == [(kinds.RETURNS, Outcome.NEW)]
    assert tonight() == [(kinds.RETURNS, Outcome.UNCHANGED)]
    assert "/" not in own.paths
