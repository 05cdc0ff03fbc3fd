"""Articles 18 and 30: the displayed price is the total, taxes included, and no more may be charged."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule
from analysis.statute.scope import optional

_TAX = "(?:iva|i v a|impuestos?)"
_ADDED = "(?:agreg|sum|anad|adicion|recarg|cobr|aplic|carg)(?:a|e|an|en|ara|aran|ira|iran|aremos|amos)"
WITHOUT_TAX = Phrase(
    "(?<=^ )<price> (?:mas )?iva(?= $)",
    f"<price> ~9 (?:no (?:incluye|considera|contempla|comprende)*|excluyen?|(?:son|estan|expresad*) sin) ~3 {_TAX}",
    "<price> ~5 (?:son|es|se entienden?) mas iva|(?:debe|hay que) (?:agregar|sumar)* (?:el )?iva",
    f"<price> ~6 (?:son|se (?:exhiben|expresan|publican|muestran)) netos|{_TAX} ~6 no ~1 incluidos? en (?:el|los) "
    f"<price>",
)
NOT_THE_SELLERS_TAX = Phrase(
    "pais de destino|fuera de chile|aeropuerto|internacional*|al extranjero|exent*|mayoristas?|empresas|turistas?"
    "|extranjer*|timbres",
    "(?:incluyen?|incluido) (?:el )?iva(?<!no incluye iva)(?<!no incluyen iva)(?<!no incluye el iva)(?<!no incluyen el "
    "iva)",
)
CUSTOMS = Phrase("aduan*|importacion|internacion")
_PAYING = "(?:tarjetas?|webpay|transbank|paypal|mercado ?pago|credito|debito|pasarela|medio de pago)"
_FEE = "(?:recargos?|sobrecargos?|comision*|(?:cargo|costo|cobro|tarifa)s? (?:adicional*|extra))"
CARD_SURCHARGE = Phrase(
    f"(?:pag|compr)* ~4 {_PAYING} ~8 (?:tien|llev|gener|aplic|cobr|sum|agreg|tendr|implic|suje|afect)* ~4 "
    f"(?:{_FEE}|\\d+ % "
    "(?:adicional|extra|mas))",
    f"(?:{_FEE}|\\d+ % (?:adicional|extra)) ~7 (?:por|al|si|en|para) ~2 (?:pag|us|compra)* ~3 {_PAYING}",
    f"comision ~4 {_PAYING} ~4 (?:se traspasa*|<consumer_pays>|se {_ADDED})",
)
_OWN_FEE = (
    "(?:cargos?|tarifas?|comision*|costos?|gastos|recargos?) (?:por |de )?(?:servicio|gestion|procesamiento|emision"
    "|administra*|operac*|plataforma|uso de|transaccion|manipulacion|obligatori*)"
)
CHECKOUT_FEE = Phrase(
    f"<price> ~6 no (?:incluye|considera|contempla|comprende)* ~4 {_OWN_FEE}",
    f"{_OWN_FEE} ~9 no (?:esta* |se )?(?:incluid*|comprendid*|figura*|informad*|aparece*|muestra*)",
    f"se (?:le |les )?{_ADDED} ~3 {_OWN_FEE} ~12 (?:al (?:pagar|finalizar|final|momento de pag*)|ultimo paso|checkout)",
    f"(?:al (?:pagar|finalizar|final)|ultimo paso|checkout) ~6 {_ADDED} ~3 {_OWN_FEE}",
    f"{_OWN_FEE} ~9 {_ADDED} ~3 (?:al (?:pagar|finalizar|final)|ultimo paso|despues)",
)
UNTOLD = Phrase(
    "(?:cargos?|cobros?|gastos|costos|comisiones|recargos?) ~12 (?:aunque no (?:figur|const|se (?:haya|inform))*"
    "|sin (?:desglos*|detall*|informar*)|no informad*)",
    "<price> ~4 se informa* ~1 (?:despues|luego|con posterioridad) ~3 (?:compra|pago)",
)
NO_SURCHARGE = Phrase("(?:sin|no) ~4 (?:recargos?|comision*|costos?|cargos?)|(?:su|tu) (?:banco|emisor)|emisor de")
REFUNDING = Phrase("<refund>|devolucion*|<withdrawal>")


def check(passage: Passage) -> Answer:
    if match := passage.says(WITHOUT_TAX):
        if passage.says(NOT_THE_SELLERS_TAX):
            return LAWFUL
        return Breach("hidden-charges.taxes", match, ARGUABLE if passage.says(CUSTOMS) else BROAD)
    if passage.says(REFUNDING):
        return None
    if match := passage.affirms(CARD_SURCHARGE):
        return LAWFUL if passage.says(NO_SURCHARGE) else Breach("hidden-charges.surcharge", match, BROAD)
    if match := passage.says(CHECKOUT_FEE):
        return Breach("hidden-charges.surcharge", match, BROAD)
    match = passage.affirms(UNTOLD)
    return Breach("hidden-charges.general", match, ARGUABLE) if match else None


RULE = Rule(
    check,
    cues=("iva impuesto neto recargo sobrecargo comision cargo costo cobro tarifa gasto % informa",),
    clears=("hidden-charges",),
    unless=(optional,),
)
