"""Article 16 g: personal data passed to third parties beyond what the purchase needs."""

import re

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, SUGGESTIVE, Answer, Breach, Rule

_SHARE = (
    "(?:compart*|ced(?:er*|id*|a|an|e|emos)|cesion|vend(?:er*|id*|a|emos)|transf(?:er|ier|ir)*|comunic*|entreg*"
    "|transmit*|comuniqu*|traspas*|comercializ*|divulg*|revel*)"
)
_OTHERS = (
    "(?:tercer[oa]s|(?:empresas|sociedades|companias) (?:relacionadas|del holding|asociadas|aliadas|del grupo"
    "|coligadas|controladas|vinculadas|afiliadas|que (?:integran|forman|componen)|de (?:su|nuestro) (?:grupo|holding))"
    "|otras empresas|cualquier (?:tercero|empresa)|matriz|afiliadas|filiales|socios (?:comerciales|estrategicos)"
    "|aliad[oa]s"
    "|anunciantes|partners|auspiciadores)"
)
SHARES = Phrase(
    f"{_SHARE} ~8 (?:datos|informacion|antecedentes) ~12 {_OTHERS}",
    f"(?:datos|informacion|habitos) ~16 {_SHARE} ~14 {_OTHERS}",
    f"autoriza* ~12 {_OTHERS} ~8 {_SHARE} ~4 datos",
    f"{_SHARE} a ~2 {_OTHERS} ~6 (?:sus|tus) datos",
)
# Within a group of companies, data is seldom said to be "shared": each of them "treats" or "uses" it.
_USE = f"(?:{_SHARE}|trat(?:ar*|ad[oa]s?|amiento|en)|utili[zc]*|usad[oa]s?|usar*|usen|intercambi*|dar a conocer)"
USES = Phrase(_USE)
PERSONAL_DATA = Phrase(
    "datos|informacion (?:personal|proporcionada|entregada|recolectada|recopilada|del? ~1 <consumer>)"
)
GROUP = Phrase(
    "filiales|coligadas|holding|(?:su|la|nuestra) matriz|(?:empresas|sociedades|companias|entidades) (?:relacionadas"
    "|afiliadas|vinculadas|controladoras|del (?:mismo )?grupo)|alianzas comerciales"
)
ALLOWS = Phrase("autori[zc]*|facult*|consient*|acept*|<may>|(?:sera|seran) [a-z]+[ai]d[oa]s?")
NEVER = Phrase(f"(?:no|nunca|ni|jamas|ningun caso|tampoco) ~5 {_USE}|(?:dej|ces)* de {_USE}|oponer*")
ANONYMOUS = Phrase("estadistic[oa]s? ~12 no ~3 identific*|(?:forma|manera) (?:anonim|agregad|disociad)*|anonimizad*")
NEEDED = Phrase(
    "<with_consent>|<only>|necesari*",
    "para ~6 (?:despach*|entreg*|proces*|cumplir|pagos?|envios?|prest*|gestion*|oper*)|casilla|couriers?|pasarelas?",
    "transport*|anonim*|siguientes|a quien*|salvo|excepto",
)
ASKED = Phrase("<with_consent>|casilla|(?:solo|unicamente) si")
OTHERS_ENDS = Phrase(
    "(?:para|fin de|objeto de) ~4 (?:ofre[cz]*|publici*|ofertas|marketing|campanas)|sus propi[oa]s",
    "(?:fines|finalidades|propositos) (?:de )?(?:comerciales|marketing|publicitari*|promocionales|mercadeo)",
    "(?:envi|remit)* ~2 (?:publicidad|ofertas|promociones|(?:informacion|comunicaciones) (?:comercial|promocional)*)",
)
BY_LAW = Phrase("judicial*|autoridad*|legal*|ley")
COMPANIES = Phrase(
    "filiales|relacionadas|asociadas|aliad*|socios comerciales|grupo|coligadas|holding|matriz|controladas|vinculadas"
    "|afiliadas"
)
CREDIT_BUREAU = Phrase("autoriz* ~40 (?:dicom|equifax|boletin comercial|sistema de morosidad*)")
FOR_PROFIT = Phrase(
    "publici*|marketing|comerciales|promocion*|vend*|cualquier (?:fin|finalidad|proposito)",
    "sin (?:restriccion|limitacion)*|libremente",
)
AUTHORISES = Phrase("autoriz(?:o|a|as)|facultas?|consiente|acepta que")
WITHOUT_ASKING = Phrase("sin ~4 (?:consentimiento|autorizacion|aviso|consultar*)|irrevocabl*")


def check(passage: Passage) -> Answer:
    if passage.says(NEVER) or passage.says(ANONYMOUS):
        return LAWFUL
    if bureau := passage.says(CREDIT_BUREAU):
        return Breach("data-sharing.general", bureau, ARGUABLE)
    match = passage.says(SHARES) or (passage.says(PERSONAL_DATA) and passage.says(USES) and _by_the_group(passage))
    if not match:
        return None
    unasked = passage.says(WITHOUT_ASKING)
    companies = passage.says(COMPANIES)
    for_others_ends = companies and passage.says(OTHERS_ENDS) and not passage.says(ASKED)
    if not (unasked or for_others_ends) and (passage.says(NEEDED) or (passage.says(BY_LAW) and not companies)):
        return LAWFUL
    if for_others_ends or passage.says(FOR_PROFIT):
        return Breach("data-sharing.marketing", match, BROAD if unasked or for_others_ends else ARGUABLE)
    beyond_need = unasked or companies or passage.says(AUTHORISES)
    return Breach("data-sharing.general", match, ARGUABLE if beyond_need else SUGGESTIVE)


def _by_the_group(passage: Passage) -> re.Match[str] | None:
    """Naming the group is not enough: the sentence must let it have the data."""
    return passage.affirms(GROUP) if passage.affirms(ALLOWS) else None


RULE = Rule(
    check,
    cues=(
        "datos informacion antecedentes habitos",
        "tercer companias empresa sociedades filiales afiliadas matriz socios aliad anunciantes partners "
        "auspiciadores dicom "
        "equifax boletin morosidad coligadas holding entidades alianzas",
    ),
    clears=("data-sharing",),
)
