"""Whether a site sells to consumers in Chile, from the signs on its home page. No I/O."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from crawler.discovery.signs import Signs
from crawler.locating.addresses import host, site
from crawler.locating.countries import CHILE, country_of
from domain.discovery import Decision, Verdict

CATALOGUE = 3  # distinct prices; fewer may be a headline or a fee
FRONT_PAGE = 6  # articles; a shop's blog shows three or four
NEWS_SECTIONS = 3  # a bookshop may have "crónica" and "entrevistas"
LEAST_SECTOR_SCORE = 3
SECTOR_LEAD = 2  # times the next one's score; some rules depend on the sector, so none is better than a wrong one
DEPARTMENTS, DEPARTMENT_SCORE = {"electronics", "fashion", "home"}, 12  # a department store has plenty of all three
_PRODUCT_TYPES = {"Product", "Offer", "AggregateOffer", "OnlineStore"}
_NEWS_TYPES = {"NewsMediaOrganization", "NewsArticle"}
_STATE = (".gob.cl", ".gov.cl", ".mil.cl")
# A shop's address may lead to its page on one of these, whose terms are not the shop's.
_NETWORKS = {
    "facebook.com", "instagram.com", "whatsapp.com", "wa.me", "linktr.ee", "tiktok.com", "x.com", "twitter.com",
    "youtube.com", "linkedin.com", "google.com",
}  # fmt: skip
_Translate = Callable[[str, str], str]  # picks the Spanish or the English; only a doubt needs both


class _Answer(Enum):
    YES = auto()
    MAYBE = auto()
    NO = auto()


def decide_by_address(url: str) -> Decision | None:
    """The decision, if the address alone settles it."""
    if f".{host(url)}".endswith(_STATE):
        return Decision(Verdict.GOVERNMENT, "a government address")
    if site(url) in _NETWORKS:
        return Decision(Verdict.NO_SALES, f"a page on {site(url)}, not a site of its own")
    return None


def decide(signs: Signs) -> Decision:
    verdict, reason = _verdict(signs, lambda _, english: english)
    sector = _sector(signs) if verdict in (Verdict.SELLER, Verdict.DOUBTFUL) else ""
    in_spanish = _verdict(signs, lambda spanish, _: spanish)[1] if verdict is Verdict.DOUBTFUL else ""
    return Decision(verdict, reason, signs.name, sector, signs.platform, signs.url, reason_es=in_spanish)


def _verdict(signs: Signs, t: _Translate) -> tuple[Verdict, str]:
    if settled := decide_by_address(signs.url):
        return settled.verdict, settled.reason
    # A link to a checkout is not enough here: a newspaper has one for its subscriptions, and prices in its headlines.
    if not (signs.shop_platform or (signs.cart_in_words and signs.prices >= CATALOGUE)):
        if signs.government:
            return Verdict.GOVERNMENT, f'a public body: it says "{signs.government[0]}"'
        if reason := _why_news(signs):
            return Verdict.NEWS, f"a news site: {reason}"
    (sells, how), (in_chile, where) = _sells(signs, t), _in_chile(signs, t)
    if sells is _Answer.NO:
        return Verdict.NO_SALES, how
    if in_chile is _Answer.NO:
        return Verdict.FOREIGN, where
    return Verdict.SELLER if sells is in_chile is _Answer.YES else Verdict.DOUBTFUL, f"{how}; {where}"


def _why_news(signs: Signs) -> str:
    if signs.news and (signs.articles >= FRONT_PAGE or signs.types & _NEWS_TYPES or not signs.cart):
        return f'its title says "{signs.news[0]}"'
    if "NewsMediaOrganization" in signs.types:
        return "its structured data says so"
    if len(signs.newsroom) >= NEWS_SECTIONS:
        return f"it has sections such as {_quoted(signs.newsroom[:NEWS_SECTIONS])}"
    if signs.articles >= FRONT_PAGE and not (signs.cart or signs.prices or signs.offer or signs.invitation):
        return f"{signs.articles} articles, and nothing for sale"
    return ""


def _sells(signs: Signs, t: _Translate) -> tuple[_Answer, str]:
    products, catalogue = bool(signs.types & _PRODUCT_TYPES), signs.prices >= CATALOGUE
    offers = (*signs.offer, *signs.invitation)
    shown = [
        signs.platform,
        t("un carro", "a cart") * signs.cart,
        t("precios", "prices") * bool(signs.prices),
        t("datos de productos", "product data") * products,
        _quoted([*signs.lender[:1], *signs.payment[:1], *offers[:2]]),
    ]
    how = ", ".join(filter(None, shown))
    is_shop = bool(
        (signs.cart and (signs.prices or products or signs.shop_platform or signs.payment))
        or (catalogue and signs.platform)
    )
    is_priced = (catalogue and (offers or products)) or (signs.prices and len(offers) > 1)
    if is_shop or is_priced or signs.lender:
        doubt = _doubt(signs, is_shop, t)
        return (_Answer.MAYBE, f"{how}, {t('pero', 'but')} {doubt}") if doubt else (_Answer.YES, how)
    only = f"{t('solo', 'only')} {how}"
    if signs.cart or signs.shop_platform or products or catalogue or signs.payment:
        return _Answer.MAYBE, only
    if len(signs.business) > 1:
        return _Answer.NO, "it speaks to businesses, and shows no cart or catalogue"
    if len(offers) + bool(signs.prices) + bool(signs.platform) > 1:
        return _Answer.MAYBE, only
    return _Answer.NO, "no cart, catalogue or means of payment"


def _doubt(signs: Signs, is_shop: bool, t: _Translate) -> str:
    """Return a reason to doubt that the site sells to consumers, or "" if there is none."""
    if len(signs.business) > 1 + is_shop and not signs.lender:
        return t("se dirige a empresas", "it speaks to businesses")
    if signs.shop_platform or signs.cart_in_words or signs.types & _PRODUCT_TYPES or len(signs.offer) > 1:
        return ""
    if signs.donation and not signs.lender:
        return t("pide donaciones", "it asks for donations")
    if signs.articles >= FRONT_PAGE and signs.invitation:
        return t("puede ser un medio de prensa", "it may be a news site")
    return ""


def _in_chile(signs: Signs, t: _Translate) -> tuple[_Answer, str]:
    country, prices_in = country_of(signs.url), t("precios en", "prices in")
    sure = [t("una dirección chilena", "a Chilean address")] * (country == CHILE)
    sure += [f"{prices_in} CLP"] * (signs.currencies == {"CLP"})
    hints = [*signs.chile, *[t("idioma es-CL", "language es-CL")] * (signs.language == "es-cl")]
    # Themes leave any Spanish locale and a default of dollars in the markup, so neither outweighs a Chilean address.
    abroad = [f"{t('una dirección de', 'an address in')} {country.upper()}"] if country and country != CHILE else []
    abroad += [f"{prices_in} {code}" for code in sorted(signs.currencies) if "CLP" not in signs.currencies]
    abroad += signs.abroad
    chile, elsewhere = ", ".join([*sure, *hints][:3]), ", ".join(abroad[:3])
    if sure or (hints and not abroad and len(hints) + bool(signs.pesos) > 1):
        return _Answer.YES, f"{t('en Chile', 'in Chile')}: {chile}"
    if len(hints) > len(abroad) or (hints and not signs.abroad and country is None and signs.pesos):
        also = f", {t('pero también', 'but also')} {elsewhere}" * bool(abroad)
        return _Answer.MAYBE, f"{t('quizás en Chile', 'perhaps in Chile')}: {chile}{also}"
    if abroad:
        return _Answer.NO, f"it sells abroad: {elsewhere}"
    if signs.pesos:
        return _Answer.MAYBE, t(
            "escribe los precios como en Chile, pero no nombra un país",
            "prices are written as in Chile, but it names no country",
        )
    return _Answer.NO, "nothing shows that it sells in Chile"


def _quoted(phrases: Sequence[str]) -> str:
    return ", ".join(f'"{phrase}"' for phrase in phrases)


def _sector(signs: Signs) -> str:
    if all(signs.sectors.get(sector, 0) >= DEPARTMENT_SCORE for sector in DEPARTMENTS):
        return "retail"
    (best, sector), (second, _), *_ = sorted([(n, name) for name, n in signs.sectors.items()] + [(0, "")] * 2)[::-1]
    return sector if best >= max(LEAST_SECTOR_SCORE, SECTOR_LEAD * second) else ""
