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


def test_a_dead_shop_gets_its_true_outcome_in_a_few_requests(shop):
    sale = "<h1>This domain is for sale</h1><p>Buy this domain today.</p><a href='/terminos'>Terms of use</a>"
    password = "<h1>Opening soon</h1><form action='/password'>Enter store using password <input type='password'></form>"
    suspended = Answer(html("<h1>This Account has been suspended.</h1>", "Account Suspended"), 503)
    cases = [
        ({"/": html(sale, "This domain is for sale"), "/terminos": TERMS}, Outcome.PARKED),
        ({"/": Answer(html("<h1>This Account has been suspended.</h1>", "Account Suspended"), 403)}, Outcome.CLOSED),
        (
            {"/": html("<h1>Welcome to nginx!</h1><p>The web server is installed.</p>", "Welcome to nginx!")},
            Outcome.CLOSED,
        ),
        ({"/": suspended, "/robots.txt": suspended}, Outcome.CLOSED),
        ({"/": redirect("/password"), "/password": html(password)}, Outcome.CLOSED),
    ]
    shops = [shop(pages) for pages, _ in cases]
    assert [visit.readings[0].outcome for visit in night(*(target(one.url) for one in shops))] == [o for _, o in cases]
    assert max(len(one.seen) for one in shops) <= 3

    watched = Watched(own := shop({"/": home_page(TERMS_LINK), "/terminos": TERMS}))
    watched.check()
    for terms in (Answer(status=404), terms_page(days=9)):
        own.pages = {**cases[0][0], "/terminos": terms}
        assert watched.check().outcome is Outcome.PARKED


def test_www_and_the_other_scheme_are_tried_but_never_after_a_block(shop):
    def only_with_www(otherwise):
        return lambda request: home_page(TERMS_LINK) if request.headers["Host"].startswith("www.") else otherwise

    answers = (Answer(status=404), Answer(status=500), Answer(status=403))
    shops = [shop({"/": only_with_www(answer), "/terminos": TERMS}) for answer in answers]
    listed = [f"http://quillay.localhost:{one.port}/" for one in shops] + [f"https://www.q.localhost:{shops[0].port}/"]
    visits = night(*map(target, listed))
    assert [visit.readings[0].outcome for visit in visits] == [Outcome.NEW, Outcome.NEW, Outcome.BLOCKED, Outcome.NEW]
    assert visits[0].home_ended_at == f"http://www.quillay.localhost:{shops[0].port}/"


def test_a_sitemaps_addresses_are_taken_on_the_shops_own_host(shop):
    draft = shop({"/c/terminos": terms_page(days=9)})
    sitemap = f"<urlset><url><loc>{draft.url}/c/terminos</loc></url></urlset>"
    own = shop({"/": home_page(), "/sitemap.xml": sitemap, "/c/terminos": TERMS})
    assert "5 días" in text_of(night(target(own.url))[0].readings[0])
    assert draft.seen == []


def test_forbidden_terms_are_told_as_such_and_not_searched_for_each_night(shop):
    robots = {"/robots.txt": "User-agent: *\nDisallow: /policies/"}
    platform = '<link href="https://cdn.shopify.com/t.css">'
    for home in (home_page(("/policies/terms-of-service", "Términos del servicio")), home_page(extra=platform)):
        watched = Watched(own := shop({**robots, "/": home}))
        assert watched.check(home_due=True).outcome is Outcome.ROBOTS
        assert (watched.check().outcome, own.paths) == (Outcome.ROBOTS, ["/robots.txt"])
        own.pages["/pages/terminos-y-condiciones"] = TERMS
        assert watched.check(home_due=True).outcome is Outcome.NEW


def test_an_expired_link_is_taken_afresh_and_a_backslash_is_a_slash(shop):
    watched = Watched(own := shop({"/": home_page(("f\\t?sig=1", "Términos")), "/f/t?sig=1": TERMS}))
    assert watched.check().outcome is Outcome.NEW
    own.pages = {"/": home_page(("/f/t?sig=2", "Términos")), "/f/t?sig=1": Answer(status=403)}
    own.pages["/f/t?sig=2"] = terms_page(days=9)
    assert watched.check().outcome is Outcome.CHANGED


def test_a_shop_that_changed_its_domain_is_read_with_the_evidence(shop):
    new = shop({"/": home_page(TERMS_LINK), "/terminos": terms_page(days=9)})
    watched = Watched(old := shop({"/": home_page(TERMS_LINK), "/terminos": TERMS}))
    watched.check()
    old.pages = {path: redirect(new.url + path, 301) for path in old.pages}
    assert watched.check().redirects == (f"{old.url}/terminos",)
    assert watched.visit.home_ended_at == f"{new.url}/"
