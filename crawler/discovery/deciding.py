"""Whether a site sells to consumers in Chile, from the signs on its home page. No I/O."""

from enum import Enum, auto

from crawler.discovery.signs import Signs
from crawler.locating.addresses import host, site
from crawler.locating.countries import CHILE, country_of
from domain.discovery import Decision, Verdict

CATALOGUE = 3  # distinct prices; fewer may be a headline or a fee
FRONT_PAGE = 6  # articles; a shop's blog shows three or four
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
    verdict, reason = _verdict(signs)
    sector = _sector(signs) if verdict in (Verdict.SELLER, Verdict.DOUBTFUL) else ""
    return Decision(verdict, reason, signs.name, sector, signs.platform, signs.url)


def _verdict(signs: Signs) -> tuple[Verdict, str]:
    if settled := decide_by_address(signs.url):
        return settled.verdict, settled.reason
    if not (signs.shop_platform or (signs.cart and signs.prices >= CATALOGUE)):
        if signs.government:
            return Verdict.GOVERNMENT, f'a public body: its title says "{signs.government[0]}"'
        if reason := _why_news(signs):
            return Verdict.NEWS, f"a news site: {reason}"
    (sells, how), (in_chile, where) = _sells(signs), _in_chile(signs)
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
    if signs.articles >= FRONT_PAGE and not (signs.cart or signs.prices or signs.offer):
        return f"{signs.articles} articles, and nothing for sale"
    return ""


def _sells(signs: Signs) -> tuple[_Answer, str]:
    products, catalogue = bool(signs.types & _PRODUCT_TYPES), signs.prices >= CATALOGUE
    shown = {
        signs.platform: signs.platform,
        "a cart": signs.cart,
        "prices": signs.prices,
        "product data": products,
        ", ".join(f'"{phrase}"' for phrase in (*signs.payment[:1], *signs.offer[:2])): signs.payment or signs.offer,
    }
    how = ", ".join(name for name, present in shown.items() if present)
    is_shop = (signs.cart and (signs.prices or products or signs.shop_platform or signs.payment)) or (
        catalogue and signs.platform
    )
    is_priced = (catalogue and (signs.offer or signs.payment or products)) or (signs.prices and len(signs.offer) > 1)
    if (is_shop or is_priced) and len(signs.business) > 1 + bool(is_shop):
        return _Answer.MAYBE, f"{how}, but it speaks to businesses"
    if is_shop or is_priced:
        return _Answer.YES, how
    if signs.cart or signs.shop_platform or products or catalogue or signs.payment:
        return _Answer.MAYBE, f"only {how}"
    if len(signs.business) > 1:
        return _Answer.NO, "it speaks to businesses, and shows no cart or catalogue"
    if len(signs.offer) + bool(signs.prices) + bool(signs.platform) > 1:
        return _Answer.MAYBE, f"only {how}"
    return _Answer.NO, "no cart, catalogue or means of payment"


def _in_chile(signs: Signs) -> tuple[_Answer, str]:
    country = country_of(signs.url)
    sure = ["a Chilean address"] * (country == CHILE) + ["prices in CLP"] * (signs.currencies == {"CLP"})
    hints = [*signs.chile, *["language es-CL"] * (signs.language == "es-cl")]
    # Themes leave any Spanish locale and a default of dollars in the markup, so neither outweighs a Chilean address.
    abroad = [f"an address in {country.upper()}"] if country and country != CHILE else []
    abroad += [f"prices in {code}" for code in sorted(signs.currencies) if "CLP" not in signs.currencies]
    abroad += signs.abroad
    chile, elsewhere = ", ".join([*sure, *hints][:3]), ", ".join(abroad[:3])
    if sure or (hints and not abroad and len(hints) + bool(signs.pesos) > 1):
        return _Answer.YES, f"in Chile: {chile}"
    if len(hints) > len(abroad) or (hints and not signs.abroad and country is None and signs.pesos):
        return _Answer.MAYBE, f"perhaps in Chile: {chile}" + f", but also {elsewhere}" * bool(abroad)
    if abroad:
        return _Answer.NO, f"it sells abroad: {elsewhere}"
    if signs.pesos:
        return _Answer.MAYBE, "prices are written as in Chile, but it names no country"
    return _Answer.NO, "nothing shows that it sells in Chile"


def _sector(signs: Signs) -> str:
    if all(signs.sectors.get(sector, 0) >= DEPARTMENT_SCORE for sector in DEPARTMENTS):
        return "retail"
    (best, sector), (second, _), *_ = sorted([(n, name) for name, n in signs.sectors.items()] + [(0, "")] * 2)[::-1]
    return sector if best >= max(LEAST_SECTOR_SCORE, SECTOR_LEAD * second) else ""
