"""Article 21: any document proves the purchase, and the guarantee's clock stops while the goods are in repair."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule
from analysis.statute.scope import extra_cover

_RECEIPT = "(?:boleta|factura)(?: o (?:la )?(?:boleta|factura))?(?: de (?:compra|venta))?"
FAULTY = Phrase("<guarantee>|<fault>")
ONE_PROOF = Phrase(
    f"{_RECEIPT} ~3 unic[oa] (?:documento|comprobante|medio|prueba)|unic[oa] (?:documento|comprobante|medio|prueba) "
    f"~9 {_RECEIPT}",
    f"{_RECEIPT} ~9 no (?:se )?(?:acept|admit|recib|sirv|val|son validas|seran validas)* ~3 (?:copias?|fotocopias?"
    "|duplicados?|otros? (?:comprobante|documento|medio)s?|vouchers?|cartolas?)",
)
ORIGINAL_ONLY = Phrase(
    f"(?:<only>|indispensable|imprescindible|obligatorio|sin) ~7 {_RECEIPT} original",
    f"{_RECEIPT} original ~2 (?:indispensable|imprescindible|obligatoria)",
)
OTHER_PROOF = Phrase(
    "o ~3 (?:otro|comprobante|cartola|voucher|copia|ticket|orden|correo)|cualquier (?:otro )?(?:medio|documento)",
    "(?:aun|incluso|aunque|igual*) ~4 (?:boleta|garantia)|no (?:es|sera) (?:necesari|indispensable|obligatori)*",
)
IN_REPAIR = Phrase("repara*|servicio tecnico|taller")
# The statute itself says that the time to ask for a refund never stops.
REFUND = Phrase("<refund>")
CLOCK_RUNS = Phrase(
    "no (?:se )?(?:suspend|interrump|detien|detendr|congel|paus)* ~7 (?:<guarantee>|(?:su|el|este|dicho) plazo)",
    "<guarantee> ~3 no se (?:suspend|interrump|detien|detendr|congel|paus)*",
    "<guarantee> ~3 (?:sig|segui|continu)* corriendo",
    "(?:dias|tiempo) ~9 no se (?:descuent|descont|sum|agreg|anad|repon|recuper)* ~4 <guarantee>",
)


def check(passage: Passage) -> Answer:
    if not passage.is_about(FAULTY):
        return None
    if passage.says(IN_REPAIR) and (match := passage.says(CLOCK_RUNS)):
        return LAWFUL if passage.says(REFUND) else Breach("legal-guarantee.not-suspended", match, BROAD)
    sole = passage.says(ONE_PROOF)
    match = sole or passage.says(ORIGINAL_ONLY)
    if not match:
        return None
    if passage.clause_says(OTHER_PROOF):
        return LAWFUL
    return Breach("legal-guarantee.receipt", match, BROAD if sole and passage.says(FAULTY) else ARGUABLE)


RULE = Rule(check, cues=("boleta factura repara tecnico taller",), clears=("legal-guarantee",), unless=(extra_cover,))
