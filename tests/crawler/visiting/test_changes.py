from crawler.visiting import reader
from domain.outcomes import Outcome
from tests.crawler.extraction.samples import pdf
from tests.support.crawling import Watched, text_of
from tests.support.web import (
    CHALLENGE,
    CLAUSES,
    TERMS_LINK,
    Answer,
    home_page,
    html,
    in_turn,
    redirect,
    terms_markup,
    terms_page,
)

TERMS = terms_page()


def tagged(body, tag):
    def answer(request):
        return Answer(status=304) if request.headers.get("If-None-Match") == tag else Answer(body, 200, {"ETag": tag})

    return answer


def watching(shop, page, **others):
    watched = Watched(shop({"/t": page, **{f"/{path}": body for path, body in others.items()}}), pin="/t")
    assert "5 días" in text_of(watched.check())
    return watched, watched.shop


def test_a_quiet_night_parses_nothing(shop):
    watched, own = watching(shop, tagged(TERMS, '"a"'))
    assert watched.check(parse_timeout=1e-6).outcome is Outcome.UNCHANGED
    assert own.seen[-1].headers["If-None-Match"] == '"a"'

    own.pages["/t"] = terms_page(extra="<script>token = 81</script>")
    reading = watched.check()
    assert (reading.outcome, reading.pages, reading.extraction) == (Outcome.UNCHANGED, (), None)

    own.pages["/t"] = terms_page(extra="<footer>Cyber lunes</footer>")
    assert watched.check().outcome is Outcome.UNCHANGED
    assert own.paths == ["/robots.txt", "/t"]


def test_a_change_is_fetched_twice(shop):
    watched, own = watching(shop, TERMS)
    own.pages["/t"] = terms_page(days=9)
    reading = watched.check()
    assert reading.outcome is Outcome.CHANGED
    assert reading.pages[0].body == terms_page(days=9).encode()
    assert own.paths == ["/robots.txt", "/t", "/", "/t"]


def test_the_second_fetch_sees_a_clause_that_only_markup_hides(shop):
    watched, own = watching(shop, TERMS)
    added = "<p{}>La empresa podrá cobrar al cliente los gastos de bodegaje de todo pedido que no retire.</p></main>"
    own.pages["/t"] = in_turn(*(TERMS.replace("</main>", added.format(how)) for how in ("", ' class="sr-only" hidden')))
    assert watched.check().outcome is Outcome.UNSTABLE


def test_an_unconfirmed_or_blocked_page_leaves_no_hints(shop):
    watched, own = watching(shop, tagged(TERMS, '"a"'))
    changed = tagged(terms_page(days=9), '"b"')
    for page, outcome in [
        (in_turn(Answer(terms_page(days=9), 200, {"ETag": '"b"'}), TERMS), Outcome.UNSTABLE),
        (in_turn(terms_page(days=9), Answer(status=500)), Outcome.UNSTABLE),
        (tagged(CHALLENGE, '"c"'), Outcome.BLOCKED),
        (terms_page(clauses=CLAUSES[:5]), Outcome.INCOMPLETE),
    ]:
        own.pages["/t"] = page
        reading = watched.check()
        assert (reading.outcome, reading.hints, reading.pages) == (outcome, None, ())
    own.pages["/t"] = changed
    assert watched.check().outcome is Outcome.CHANGED


def test_a_wrong_304_hides_a_change_only_until_the_home_page_is_due(shop):
    watched, own = watching(shop, tagged(TERMS, '"a"'))
    own.pages["/t"] = tagged(terms_page(days=9), '"a"')
    assert watched.check(home_due=True).outcome is Outcome.CHANGED


def test_a_text_that_markup_alone_brings_in_is_seen_once_a_week(shop):
    longer = terms_page(days=9, clauses=[(heading, f"{text} Así se pacta.") for heading, text in CLAUSES])
    watched, own = watching(shop, terms_page(extra="<div></div>"), inner=longer)
    kept = watched.target.documents[0].hints
    assert watched.check(home_due=True).outcome is Outcome.UNCHANGED
    assert watched.target.documents[0].hints == kept
    own.pages["/t"] = terms_page(extra='<iframe src="/inner"></iframe>')
    assert "9 días" in text_of(watched.check(home_due=True))


def test_last_modified_is_sent_back(shop):
    date = "Mon, 06 Jan 2020 10:00:00 GMT"
    watched, own = watching(shop, Answer(TERMS, 200, {"Last-Modified": date}))
    watched.check()
    assert own.seen[-1].headers["If-Modified-Since"] == date


def test_a_change_behind_an_unchanged_frame_or_refresh_is_seen(shop):
    frame = html('<main><h1>Términos y condiciones</h1><iframe src="/inner"></iframe></main>')
    refresh = html("", head='<meta http-equiv="refresh" content="0; url=/inner">')
    for wrapper in (frame, refresh):
        watched, own = watching(shop, tagged(wrapper, '"a"'), inner=TERMS)
        own.pages["/inner"] = terms_page(days=9)
        assert "9 días" in text_of(watched.check())


def test_a_failing_frame_matters_only_if_it_may_be_the_document(shop):
    own = shop({"/inner": Answer(status=500)})
    watched = Watched(own, pin="/t")
    own.pages["/t"] = terms_page(extra='<iframe src="/inner"></iframe>')
    assert watched.check().outcome is Outcome.UNREACHABLE
    own.pages["/t"] = terms_page(extra=f'<iframe src="http://chat.localhost:{own.port}/inner"></iframe>')
    assert watched.check().outcome is Outcome.NEW


def test_terms_over_several_pages_are_one_document(shop):
    def part(clauses, days=5, following=""):
        return html(f"<main>{terms_markup(days, clauses)}</main>{following}", "Términos y condiciones")

    second = [(heading, f"{text} Así se pacta.") for heading, text in CLAUSES]
    first = part(CLAUSES, following='<nav><a rel="next" href="/t?page=2">Siguiente</a></nav>')
    watched, own = watching(shop, first, **{"t?page=2": part(second)})
    own.pages["/t?page=2"] = part(second, days=9)
    reading = watched.check()
    assert "9 días" in text_of(reading)
    assert len(reading.pages) == 2
    del own.pages["/t?page=2"]
    assert watched.check().outcome is Outcome.INCOMPLETE


def test_an_unexpected_error_still_gives_a_visit(shop, monkeypatch):
    monkeypatch.setattr(reader.Reader, "read_again", None)
    assert Watched(shop({"/t": TERMS}), pin="/t").check().outcome is Outcome.UNREADABLE


def test_a_pdf_is_read_whatever_its_content_type_and_keeps_its_share_link(shop, monkeypatch):
    monkeypatch.setattr(reader, "download_address", lambda url: url.replace("/t", "/file"))
    watched, own = watching(shop, html("Visor de archivos"), file=pdf([[text for _, text in CLAUSES]]))
    assert watched.target.documents[0].location.url == f"{own.url}/t"
    own.pages["/file"] = pdf([[]])
    assert watched.check().outcome is Outcome.SCANNED_PDF


def test_a_redirect_to_another_policy_is_no_change(shop):
    watched = Watched(own := shop({"/": home_page(TERMS_LINK), "/terminos": TERMS}))
    watched.check()
    prose = "".join(
        f"<p>El titular de los datos personales podrá pedir al responsable del tratamiento el acceso número {n} a sus "
        "datos, conforme a esta política de privacidad.</p>"
        for n in range(8)
    )
    privacy = html(f"<main><h1>Política de privacidad</h1>{prose}</main>", "Política de privacidad")
    own.pages |= {"/terminos": redirect("/privacidad"), "/privacidad": privacy}
    assert watched.check().outcome is Outcome.NOT_TERMS
