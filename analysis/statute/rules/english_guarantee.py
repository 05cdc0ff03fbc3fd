"""Articles 20 and 21, in English terms: six months, on every new product, and the consumer chooses the remedy."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, Answer, Breach, Rule
from analysis.statute.rules.guarantee_period import SIX_MONTHS, THREE_MONTHS
from domain.law_dates import SIX_MONTH_GUARANTEE

_COVER = "(?<!back )(?<!satisfaction )(?<!price )(?:warranty|guarantee)"
_FAULT = "(?:fault|faults|faulty|defects?|defective|damaged|broken)"
_NOT = "(?:not|cannot|never|[a-z]+n t)"
FAULTY = Phrase(f"{_COVER}|{_FAULT}")
DENIED = Phrase(
    f"(?:legal|statutory) {_COVER} ~4 (?:{_NOT} (?:apply|available|offered)|excluded|waived)",
    f"(?:no|without|waives?) (?:the |any |your |a )?(?:legal|statutory) {_COVER}",
    f"(?:goods|products?|items?) ~5 (?:no|without(?: any| a)?|not covered by(?: any| the| a)?) {_COVER}",
    f"{_FAULT} ~4 {_NOT} (?:be )?(?:repaired|replaced|refunded|returned|exchanged)",
    f"(?:no|{_NOT} (?:accept|offer|give|issue)) ~1 (?:refunds?|returns?|exchanges?) ~5 (?:even|including|for) ~4 "
    f"{_FAULT}",
)
FINAL_SALE = Phrase(
    "(?:sales?|purchases?) (?:are|is) final|no (?:returns|refunds|exchanges) (?:or|and|no) (?:returns|refunds"
    "|exchanges)"
)
CREDIT_ONLY = Phrase(
    "(?:only ~4 (?:store credit|gift card|voucher)|(?:store credit|repair|exchange|replacement) only"
    "|no (?:cash )?refunds?)"
)
SELLER_CHOOSES = Phrase(
    "(?:repair|replace)* ~9 at our (?:sole )?(?:option|discretion)|at our (?:sole )?(?:option|discretion) ~5 "
    "(?:repair|replace)*"
)
TO_THE_MAKER = Phrase("(?:must|only|directly) ~6 (?:the )?manufacturer|manufacturer (?:directly|only)")
PAYS_FREIGHT = Phrase(
    "(?:you|customer|buyer) ~3 (?:pays?|bears?|responsible for) ~4 (?:shipping|postage|freight)",
    "(?:shipping|postage|freight) ~6 (?:at your|(?:customer|buyer) s) (?:own )?(?:expense|cost|responsibility)",
)
SPARED = Phrase(
    f"(?:unless|except|other than) ~7 (?:{_FAULT}|required by law)|misuse|abuse|wear and tear"
    f"|caused by (?:you|the customer)",
    f"(?:{_NOT} ~1 (?:affect|limit|replace)*|without prejudice|in addition to) ~5 (?:rights|legal|statutory)",
    "second hand|refurbished|used (?:goods|items|products)|perishables?|food|flowers|extended warranty|also|software"
    "|website",
)
LIMIT = Phrase(f"{_COVER}|report*|notif*|claim*|contact us|return*|tell us|let us know|inform us")
SERVING = Phrase(
    "we (?:will |ll |shall )?(?:replace|repair|refund|respond|reply|ship|send|inspect|process)|takes?|processed"
    "|refunded|issued"
)


def check(passage: Passage) -> Answer:
    faulty = passage.says(FAULTY)
    final = passage.says(FINAL_SALE)
    if not (faulty or final):
        return None
    if passage.clause_says(SPARED):
        return LAWFUL
    if match := passage.says(DENIED):
        return Breach("legal-guarantee.excluded", match)
    if final:
        return Breach("legal-guarantee.excluded", final, PLAIN if faulty else ARGUABLE)
    for phrase, reason in (
        (CREDIT_ONLY, "legal-guarantee.no-refund"),
        (SELLER_CHOOSES, "legal-guarantee.seller-chooses"),
        (TO_THE_MAKER, "legal-guarantee.manufacturer"),
        (PAYS_FREIGHT, "legal-guarantee.freight"),
    ):
        if (match := passage.says(phrase)) and " not " not in match[0]:
            return Breach(reason, match, BROAD)
    return _period(passage)


def _period(passage: Passage) -> Answer:
    days, legal = SIX_MONTHS if passage.as_of >= SIX_MONTH_GUARANTEE else THREE_MONTHS
    if any(period.days >= days for period in periods(passage.clause)):
        return LAWFUL
    for period in periods(passage.words):
        if not SERVING.precedes(period.match, 8) and (
            LIMIT.precedes(period.match, 14) or LIMIT.follows(period.match, 5)
        ):
            return Breach("legal-guarantee.short", period.match, BROAD, {"period": period.wording, "legal": legal})
    return None


RULE = Rule(
    check,
    cues=("warranty guarantee fault defect damaged broken final returns refunds exchanges",),
    clears=("legal-guarantee",),
    language="en",
)
