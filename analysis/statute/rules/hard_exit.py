"""Article 17 A: leaving is no harder than joining, and never depends on paying debts or returning goods."""

from analysis.statute.parties import sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import BROAD, LAWFUL, Answer, Breach, Rule
from analysis.statute.trades import Trade
from domain.law_dates import PRO_CONSUMER_ACT

_CONTRACT = (
    "(?:contrato|plan|suscripcion|membresia|servicios?|cuenta|tarjeta|credito|seguro|poliza|inscripcion|afiliacion)"
)
LEAVING = Phrase(
    "(?:termin(?:ar|o|acion)|cancel(?:ar|acion)|anul(?:ar|acion)|cerrar|cierre|renunci*|fin|finalizar|desistir*) ~3 "
    f"{_CONTRACT}",
    "(?:dar*|da|de) de baja|(?:la|solicitud de|toda) baja|desafili*|desuscri*|poner* termino|retirarse|bajas",
    "desconexion|para renunciar|solicitud de termino",
)
SELLER_ENDS = Phrase("<may> ~2 (?:terminar|cancelar|poner termino|dar de baja)")
BURDEN = Phrase(
    "(?:<only>|<must>|requier*|exig*|requisito) ~12 (?:presencial*|personalmente|en persona|carta (?:certificada"
    "|notarial)|notari*|(?:en|(?:concurrir|acudir|ir) a) (?:la |una |nuestras? |las )?(?:sucursal*|oficinas?"
    "|casa matriz|sede))",
    "no (?:se )?(?:acept|admit|proces|recib)* ~6 (?:telefon*|correo|internet|web|email|en linea)",
)
DEBTS = Phrase(
    "(?:<only>|<must>|requisito|siempre que|condicion*|previo|previa|una vez|mientras|hasta que|si|requier*|exig*) "
    "~9 (?:al dia|sin deudas?|no (?:\\w+ ){1,2}(?:deudas?|saldos?|cuotas|morosidad))",
    "(?:requisito|condicion*|previo|previa|previamente|antes|primero|hasta que|<only> ~6 "
    "(?:una vez|cuando|si|tras|despues)) ~7 (?:pag|sald|devol|devuel|restitu)* ~5 "
    "(?:deudas?|adeudad*|saldos?|pendientes?|equipos?|totalidad|cuotas)",
    "no (?:se )?(?:pod|pued|proced|acept|curs|tramit|dar)* ~12 "
    "(?:deudas?|adeudad*|moros*|impag*|pendientes?|no se devuelva*)",
)
OTHER_PRODUCTS = Phrase(
    "(?:otr[oa]s?|demas|todos (?:los|sus)|ningun otro) (?:productos?|creditos?|deudas?)|cualquier (?:otra )?deuda"
)
EASY = Phrase(
    "mism[oa]s? (?:medio|via|canal|forma)*|cualquiera de|tambien",
    "no (?:\\w+ ){0,2}(?:necesari*|requisito|condicion*|depend*|impid*|imped*|exig*)",
    "sin (?:necesidad|que)|(?:aunque|aun (?:cuando|si|con)) ~4 (?:deud*|deb*|adeud*|saldos?|cuotas|mora|moros*)",
    "o (?:por|en|a traves|desde|mediante) ~3 (?:correo|web|sitio|telefono|app|internet|linea)",
)


def check(passage: Passage) -> Answer:
    if not passage.says(LEAVING) or sellers_power(passage, SELLER_ENDS):
        return None
    if passage.says(EASY):
        return LAWFUL
    debts = passage.says(DEBTS)
    # Article 17 D lets a lender ask for what is owed on the product that is closed, and on that one only.
    if debts and (passage.says(OTHER_PRODUCTS) or not passage.in_trade(Trade.FINANCE)):
        return Breach("rights-obstacle.exit-debts", debts, BROAD)
    if match := passage.says(BURDEN):
        return Breach("rights-obstacle.hard-exit", match, BROAD)
    return LAWFUL if debts else None


RULE = Rule(
    check,
    cues=(
        "termina termino cancel anul cerrar cierre renunci finaliz desistir baja desafili desuscri desconexion "
        "retirarse",
        "presencial persona carta notari sucursal oficina matriz sede telefon correo internet web email linea dia "
        "deuda saldo cuota moros adeud pendiente equipo totalidad impag devuelva mism",
    ),
    clears=("rights-obstacle", "consumer-law"),
    since=PRO_CONSUMER_ACT,
)
