"""Article 43: an intermediary of services answers directly to the consumer."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule
from analysis.statute.scope import consumers_fault, third_party_site

ROLE = Phrase(
    "intermediari*|intermediacion|mandatari[oa]|por cuenta (?:y orden )?del? ~1 (?:organizador|productor|tercer"
    "|promotor)*",
    "no (?:es|somos|sera|forma) parte (?:de|del|en)|no (?:interviene|participa)(?:mos)? en"
    "|no es (?:el |la )?organizador*",
    "(?:<only>|mer[oa]|simple) ~4 (?:conecta*|(?:pone* en|de) contacto|vitrina|canal de venta|agente|facilita*|nexo)"
    "|somos un (?:nexo|canal de venta)",
)
DISOWNS = Phrase(
    "<not_liable>|(?:(?:exclusiva|unica) responsabilidad|responsabilidad (?:exclusiva|unica))(?<!su unica "
    "responsabilidad)(?<!su exclusiva responsabilidad)(?! del <consumer>)",
    "no garantiza ~5 (?:cumplimiento|realizacion|correspondan|calidad|entrega)",
    "(?<!usuario es el )(?<!cliente es el )(?<!eres el )(?:unic|exclusiv)* responsables?",
    "(?:reclam*|accion*) ~7 (?:directamente|<only>) (?:al?|ante|contra|con)",
    "(?:problemas?|conflictos?|reclam*|disputas?) ~8 (?:resol|resuel|solucion|arregl)* ~1 (?:entre|directamente)",
)
_SUPPLIER = (
    "(?:organizador*|productor*|promotor*|prestador*|aerolinea*|linea aerea|hotel|anfitrion*|restaurante?s?|oferentes?"
    "|profesional*|duenos?|proveedor* (?:final|direct)*|laboratorio)"
)
SENT_ELSEWHERE = Phrase(
    f"responsabilidad ~6 (?:devolucion*|<refund>|cumplimiento) ~5 (?:es|sera|corresponde*|recae*) ~5 {_SUPPLIER}",
    f"(?:{_SUPPLIER}|vendedores|anunciantes|comercios|cada (?:comercio|vendedor|tienda|marca)|operador local|sellers?) "
    f"~6 (?:(?:unic|exclusiv|sol)[oa]s? ~2 responsables?|responsables? exclusiv*) ~8 "
    "(?:calidad|entrega|cumplimiento|prestacion|realizacion|ejecucion|espectaculo|evento|servicios?|reserva|respetar"
    "|productos?|ofertas?)",
    f"(?:realizacion|cumplimiento|ejecucion|prestacion|calidad) ~14 responsabilidad (?:exclusiva |solo )?del? "
    f"(?:l[oa]s? )?{_SUPPLIER}",
    f"(?:<must>|<only>) ~2 (?:dirig|entender|reclam)* ~4 (?:contra|con|al?|ante) (?:el |la |los )?{_SUPPLIER}",
    "(?:dirig|entender|reclam)* <only> (?:contra|con|al?|ante) (?:el |los )?(?:vendedor|seller)*",
    f"(?:devolucion*|<refund>|reclam*) ~9 (?:responsabilidad|<must> ~2 (?:dirig|exig|solicit)*) ~4 {_SUPPLIER}",
)
ANSWERS = Phrase("(?<!no )respond* directamente|articulo 43|<keeps_rights>")
HEDGES = Phrase(
    "<answers>|<consumer_acts>|solidaria*|devolveremos|reembolsaremos|(?:tambien|o) (?:ante|contra|a) "
    "(?:nosotros|la <seller>)",
)


def check(passage: Passage) -> Answer:
    if (match := passage.says(SENT_ELSEWHERE)) and not passage.clause_says(ANSWERS):
        return Breach("intermediary.general", match, ARGUABLE)
    if not passage.clause_says(ROLE):
        return None
    if passage.clause_says(ANSWERS):
        return LAWFUL
    match = passage.says(DISOWNS)
    return Breach("intermediary.only-intermediary", match, BROAD) if match else None


RULE = Rule(
    check,
    cues=(
        "respons respond imputable atribuible reclam reembols devolucion problema conflicto disputa garantiza dirig "
        "entender injerencia desacuerdo",
    ),
    clears=("intermediary", "liability-limit"),
    unless=(third_party_site, consumers_fault),
    hedges=HEDGES,
)
