"""Weighing the evidence that a text is a merchant's own. Pure: the caller brings all that is known."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from domain.documents import Clause
from domain.findings import Seller
from domain.ownership import names
from domain.ownership.resemblance import LEAST_IN_COMMON, share_in_common
from domain.ownership.signs import Ownership, Sign, Verdict
from domain.text import fold

MOSTLY_THE_SAME = 0.5  # two shops' terms often share a third, in stock phrases and quotations of the law
_OPENING = 1500  # characters, in which a text says whose it is
_AS_A_GO_BETWEEN = re.compile(
    r"comercios? (?:afiliad|adherid|asociad)|por cuenta del (?:comercio|vendedor)|(?:compradores|usuarios) y vendedores"
    r"|vendedores y compradores|(?:es|somos) una? (?:pasarela|red social|marketplace|procesador de pago)"
    r"|(?:registro|subasta) de (?:nombres de )?dominios?|domain (?:name )?registration"
)


@dataclass(frozen=True, slots=True)
class Specimen:
    """A text, and where it was found."""

    url: str
    clauses: tuple[Clause, ...]
    title: str = ""
    seller: Seller = field(default_factory=Seller)  # whom the text gives as the seller

    @property
    def folded(self) -> str:
        return fold(" ".join([self.title, *(" ".join([*c.heading, c.text]) for c in self.clauses)]))


@dataclass(frozen=True, slots=True)
class Claim:
    """The claim that a text is this merchant's, with what is needed to test it."""

    name: str
    homes: tuple[str, ...]  # every address at which it has been listed
    text: Specimen
    page: str | None = None  # all the words of the page around the text; None for a file, which has none
    page_title: str = ""
    stored: Specimen | None = None  # the nearest version of the same document
    stored_page_named_it: bool = False  # around that version's text
    seller: Seller = field(default_factory=Seller)  # whom its terms give
    pinned: str | None = None  # the pinned address
    redirects: tuple[str, ...] = ()
    home_ended_at: str | None = None
    imported: bool = False  # a person, or another archive, has filed it under the merchant


def weigh(claim: Claim) -> Ownership:
    signs = dict([*_signs_in_the_address(claim), *_signs_in_the_text(claim)])
    return Ownership(Verdict.DOUBTFUL if _is_doubtful(claim, signs) else Verdict.OWN, tuple(signs.items()))


def _is_doubtful(claim: Claim, signs: Mapping[Sign, str]) -> bool:
    def has(*any_of: Sign) -> bool:
        return not signs.keys().isdisjoint(any_of)

    if has(Sign.IMPORTED, Sign.SAME_COMPANY):
        return False
    if has(Sign.TEXT_NAMES_IT) and not has(Sign.NAMES_THE_HOST):
        return False
    # A domain that changed hands. Its next owner may well use the same template.
    is_another_text = has(Sign.NO_LONGER_NAMED) or (claim.stored is not None and not has(Sign.CONTINUES))
    if has(Sign.OTHER_COMPANY) and is_another_text and not has(Sign.PAGE_NAMES_IT):
        return True
    if has(Sign.CONTINUES):
        return False
    if has(Sign.NO_LONGER_NAMED) and not has(Sign.PAGE_NAMES_IT):
        return has(Sign.NAMES_A_COMPANY, Sign.UNRELATED) or not has(Sign.TEXT_NAMES_ITS_SITE)
    if has(Sign.NAMES_ANOTHER_BUSINESS) and not has(Sign.PINNED, Sign.ADDRESS_NAMES_IT):
        return True
    named = has(Sign.TEXT_NAMES_IT, Sign.TEXT_NAMES_ITS_SITE, Sign.PAGE_NAMES_IT)
    if has(Sign.LISTED_HOST, Sign.PINNED):
        # A legal name is often unlike the brand, so it takes a RUT too, and another site or no word of the merchant.
        could_name_it = claim.page is not None and not names.is_numeric(names.host_of(claim.text.url))
        is_anothers = has(Sign.NAMES_ANOTHER_SITE) or (could_name_it and not named)
        return bool(claim.text.seller.legal_name and claim.text.seller.rut) and is_anothers
    if has(Sign.NAMES_THE_HOST):  # a marketplace, a gateway, a social network or a registrar
        return True
    if named or has(Sign.ADDRESS_NAMES_IT):
        return False
    # A text that names nobody is the merchant's if its own site links it, but not if that site has gone.
    return has(Sign.NAMES_A_COMPANY, Sign.NAMES_ANOTHER_SITE, Sign.INTERMEDIARY, Sign.HOME_REDIRECTS, Sign.UNRELATED)


def _signs_in_the_address(claim: Claim) -> Iterator[tuple[Sign, str]]:
    host = names.host_of(claim.text.url)
    if claim.imported:
        yield Sign.IMPORTED, ""
    if not host:
        return
    if claim.pinned and names.host_of(claim.pinned) == host:
        yield Sign.PINNED, ""
    if _is_at_home(claim):
        yield Sign.LISTED_HOST, host
        return
    yield Sign.OTHER_HOST, host
    if claim.redirects and (asked := names.host_of(claim.redirects[0])) != host:
        yield Sign.REDIRECTED, asked
    if claim.home_ended_at and names.host_of(claim.home_ended_at) == host and _left_its_host(claim, host):
        yield Sign.HOME_REDIRECTS, host
    if claim.stored and names.host_of(claim.stored.url) == host:
        yield Sign.KNOWN_HOST, host
    if _is_named_in_the_address(claim):
        yield Sign.ADDRESS_NAMES_IT, ""


def _signs_in_the_text(claim: Claim) -> Iterator[tuple[Sign, str]]:
    folded, spellings = claim.text.folded, (claim.name, *_site_names(claim))
    own = _mentions(spellings, names.without_addresses(folded))
    anywhere = own or _mentions(spellings, folded)
    yield Sign.TEXT_NAMES_IT if own else Sign.TEXT_NAMES_ITS_SITE if anywhere else Sign.NOT_NAMED, ""
    page = names.without_addresses(fold(claim.page)) if claim.page and not own else ""
    if on_the_page := _mentions(spellings, page):
        yield Sign.PAGE_NAMES_IT, ""
    if not own and not names.is_numeric(names.host_of(claim.text.url)):
        yield from _signs_of_a_stranger(claim, folded, named_in_an_address=bool(anywhere), on_page=bool(on_the_page))
    owner = names.owner_of(names.host_of(claim.text.url))
    is_elsewhere = owner and not _is_at_home(claim) and not any(names.is_in_address(each, owner) for each in spellings)
    if is_elsewhere:
        named = names.mentions(owner, folded)
        # A shop's own terms may say once which platform hosts it, but then something else names the shop.
        is_tied = anywhere or on_the_page or _is_named_in_the_address(claim)
        frames_it = names.mentions(owner, page) and not names.is_an_upload(claim.text.url)
        if named > max(anywhere, 1) or (not is_tied and (named or frames_it)):
            yield Sign.NAMES_THE_HOST, owner

    seller, stored = claim.text.seller, claim.stored
    known = stored.seller if stored and _label(stored.seller) else claim.seller
    same = _is_same_company(seller, known)
    if _label(seller):
        yield Sign.SAME_COMPANY if same else Sign.NAMES_A_COMPANY, _label(seller)
    if same is False:
        yield Sign.OTHER_COMPANY, _label(known)
    if stored:
        shared = share_in_common(stored.clauses, claim.text.clauses)
        if not LEAST_IN_COMMON <= shared < MOSTLY_THE_SAME:
            yield Sign.UNRELATED if shared < LEAST_IN_COMMON else Sign.CONTINUES, ""
        on_its_page = claim.stored_page_named_it and claim.page is not None
        if not own and (on_its_page or _mentions(spellings, names.without_addresses(stored.folded))):
            yield Sign.NO_LONGER_NAMED, ""


def _signs_of_a_stranger(
    claim: Claim, folded: str, *, named_in_an_address: bool, on_page: bool
) -> Iterator[tuple[Sign, str]]:
    """Yield the signs that a text which never names the merchant belongs to someone else."""
    business = names.site_in_title(claim.page_title)
    body = names.without_addresses(fold(" ".join(clause.text for clause in claim.text.clauses)))
    if business and not on_page and not named_in_an_address and names.mentions(business, body):
        yield Sign.NAMES_ANOTHER_BUSINESS, business
    site = "" if named_in_an_address else names.governed_site(folded[:_OPENING])
    if site and names.brand_of(site) and not names.is_in_address(names.brand_of(site), claim.page_title):
        yield Sign.NAMES_ANOTHER_SITE, site
    if not _is_at_home(claim) and _AS_A_GO_BETWEEN.search(folded[:_OPENING]):
        yield Sign.INTERMEDIARY, ""


def _is_at_home(claim: Claim) -> bool:
    return any(names.is_within(claim.text.url, home, claim.name) for home in claim.homes)


def _is_named_in_the_address(claim: Claim) -> bool:
    return any(
        names.is_in_address(name, claim.text.url.partition("?")[0]) for name in (claim.name, *_site_names(claim))
    )


def _left_its_host(claim: Claim, host: str) -> bool:
    return all(names.host_of(home) != host for home in claim.homes)


def _site_names(claim: Claim) -> list[str]:
    return [names.brand_of(names.host_of(home)) for home in claim.homes if names.is_whole_site(home, claim.name)]


def _mentions(spellings: tuple[str, ...], folded: str) -> int:
    return max(names.mentions(name, folded) for name in spellings)


def _is_same_company(one: Seller, other: Seller) -> bool | None:
    """Whether the RUTs match, or else the legal names. None if there is nothing to compare."""
    if one.rut and other.rut:
        return one.rut == other.rut
    if one.legal_name and other.legal_name:
        return names.is_same_name(one.legal_name, other.legal_name)
    return None


def _label(seller: Seller) -> str:
    return ", ".join(filter(None, (seller.legal_name, seller.rut and f"RUT {seller.rut}")))
