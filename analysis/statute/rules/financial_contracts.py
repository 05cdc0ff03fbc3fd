"""Articles 12 B, 17 B, 17 D and 17 H, and Ley 20.009: mandates, tied sales, fees, and the loss from a stolen card."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule
from analysis.statute.scope import optional
from analysis.statute.trades import Trade

_MANDATE = "(?:mandatos?|poder (?:especial|amplio|general))"
MANDATE = Phrase(
    f"{_MANDATE} ~8 (?:irrevocabl*|en blanco)|{_MANDATE} ~9 no (?:se )?(?:podra|puede|admite) ~2 revoca*",
    "no (?:podra|puede) revocar ~2 (?:mandato|autorizacion de cargo|pago automatico)",
    "irrevocabl* ~9 (?:su nombre|representacion|suscrib*|pagares?|girar|debitar|cargar en)",
    "(?:relevad|liberad|eximid|liberandol|exent|sin (?:la )?obligacion|sin necesidad)* ~5 rendir cuentas?",
)
# The bank pays itself from whatever the customer holds. A debit that the customer orders from one account is lawful.
_ANY_ACCOUNT = "(?:cualquier|cualquiera de (?:sus|las)|cualesquiera|todas (?:sus|las)) (?:otra )?(?:cuenta|deposito)s?"
SET_OFF = Phrase(
    f"(?:<may>|autoriza*|faculta*) ~9 (?:compensar*|cargar|debitar|descontar|girar|retener) ~22 {_ANY_ACCOUNT}",
    "(?:<may>|autoriza*|faculta*) ~9 compensar* ~14 (?:deudas?|obligacion*|adeud*) ~14 (?:fondos|saldos?|depositos?)",
)
REVOCABLE = Phrase("(?<!no )(?:revocable|(?:podra|puede) revocar*)|(?:solo|unicamente) si")
_EXTRA = "(?:seguros?|cuenta (?:corriente|vista)|tarjeta|otros? (?:productos?|servicios?))"
_TAKE = "(?:contrat|tom|abr|adquir|manten)*"
TIED = Phrase(
    f"(?:condicionad*|sujet[oa]|supeditad*|obligatori[oa]|requisito|exig*|<must>) ~6 {_TAKE} ~4 {_EXTRA}",
    f"no (?:podra|puede) {_TAKE} ~4 seguros? ~6 (?:distint|otra)*",
)
LOAN = Phrase("credito|prestamo|mutuo|financiamiento|avance|acreedor|banco")
FREE_CHOICE = Phrase(
    "de su (?:eleccion|preferencia)|libremente|cualquier (?:compania|aseguradora|banco)|para (?:pagar|comprar)"
    "|voluntari*"
)
REQUIRED_BY_LAW = Phrase("incendio|desgravamen|por ley|soap")
NOT_SOLD_APART = Phrase(
    "no (?:se )?(?:puede|podra)n? ~1 (?:contrat|adquir)* ~2 (?:por separado|separadamente|individualmente)"
)
GENERAL_MORTGAGE = Phrase("hipoteca ~6 (?:todas las|cualquier) ~1 obligacion* ~4 futuras?")
AT_OWN_JUDGEMENT = Phrase(
    "(?:comision*|cargos|tasas?|tarifas?|primas?) ~9 (?:que (?:(?:el|la) <seller>|est[ea]) (?:tenga vigentes?"
    "|determine|fije"
    "|establezca)"
    "|politicas comerciales)",
    "cierra ~5 (?:cuenta|tarjeta) ~3 (?:tasa|comision*) ~6 (?:subira|aumentara)*",
)
AFTER_NOTICE = Phrase(
    "<consumer> ~2 (?:respond*|responsable|asum*|soport*) ~16 (?:siguientes|posteriores|despues|luego) ~2 "
    "(?:aviso|bloqueo)",
    "(?:aun|aunque|incluso) ~5 (?:dado aviso|del aviso|avisad*|bloquead*)",
)
FRAUD = Phrase("robo|robad*|hurto|extravi*|fraud*|clona*|no autorizad*|desconoc*")
BEARS_FRAUD = Phrase(
    "(?:perdidas|cargos|operaciones|transacciones|giros) ~9 (?:<consumer_pays>|responsabilidad (?:exclusiva )?del "
    "<consumer>)",
    "<consumer> ~2 (?:respond*|responsable|asum*|soport*) ~5 (?:perdidas|cargos|operaciones|transacciones|giros"
    "|compras)",
)
GRAVE_FAULT = Phrase("dolo|culpa grave|no (?:sera|es) responsable|no respond*")
CARD = Phrase("tarjetas?|clona*|cajeros?")


def check(passage: Passage) -> Answer:
    if match := passage.affirms(MANDATE):
        financial = passage.in_trade(Trade.FINANCE)
        return Breach("excessive-powers.financial-mandate" if financial else "excessive-powers.mandate", match)
    if (match := passage.affirms(SET_OFF)) and not passage.clause_says(REVOCABLE):
        return Breach("excessive-powers.set-off", match, ARGUABLE)
    if (match := passage.says(NOT_SOLD_APART)) and (passage.in_trade(Trade.UTILITIES) or passage.says(LOAN)):
        return Breach("consumer-law.tied-sale", match, BROAD)
    if passage.says(LOAN) and (match := passage.affirms(TIED)):
        lawful = passage.clause_says(FREE_CHOICE) or (passage.says(REQUIRED_BY_LAW) and " no " not in match[0])
        return LAWFUL if lawful else Breach("consumer-law.tied-sale", match, BROAD)
    if match := passage.says(GENERAL_MORTGAGE):
        return Breach("consumer-law.general-mortgage", match, ARGUABLE)
    if (match := passage.says(AT_OWN_JUDGEMENT)) and passage.in_trade(Trade.FINANCE):
        return Breach("price-change.financial", match, BROAD)
    if not passage.says(FRAUD) or not (passage.says(CARD) or passage.in_trade(Trade.FINANCE)):
        return None
    if passage.says(GRAVE_FAULT):
        return LAWFUL
    if match := passage.says(AFTER_NOTICE):
        return Breach("external-risk.card-fraud", match)
    match = passage.says(BEARS_FRAUD)
    return Breach("external-risk.card-fraud", match, ARGUABLE) if match else None


RULE = Rule(
    check,
    cues=(
        "mandato poder irrevocabl revocar rendir separad individualmente credito prestamo mutuo financiamiento avance "
        "compensar cuenta deposito "
        "acreedor banco hipoteca comision cargo tasa tarifa prima rob hurto extravi fraud clona autorizad desconoc",
    ),
    clears=("consumer-law", "external-risk"),
    unless=(optional,),
)
