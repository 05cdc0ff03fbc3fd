"""Article 3 bis: the retracto can be excluded for services and a few kinds of goods, never for all goods."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, Answer, Breach, Rule
from analysis.statute.trades import Trade
from domain.law_dates import PRO_CONSUMER_ACT

DENIED = Phrase(
    "(?<!si )(?<!que )(?:no|ni|ningun caso|tampoco) (?:se |le |les |te )?(?:aplic|proced|oper|rig|regi|exist|hay"
    "|hab|tien|tendr|cuent|goz|pod|pued|acept|admit|otorg|ofrec|reconoc|contempl|adhier|adher|acog|conced|permit"
    "|consider|asist|inclu|brind|entreg|adscrib|somet|corresponde|dispon|da|cab|es|sera|esta)* ~7 <withdrawal>",
    "<withdrawal> ~14 no (?:se |le |es |sera |resulta |esta )?(?:aplic|proced|oper|rig|regi|exist|dispon|valid"
    "|podra (?:ejerc|ser ejerc|invoc|hacer)|corresponde)*",
    "se excluye* ~24 derecho (?:a|de) <withdrawal>",
    "(?:exclu[iy]*|exclusion (?:expresa )?del?|renunci*|exent*|exceptuad*|carec*) ~16 <withdrawal>|sin ~3 <withdrawal>",
    "<may> (?:suspender|negar|rechazar) el derecho (?:a|de) <withdrawal>|<withdrawal> ~4 (?:excluid*|improcedente"
    "|inaplicable)|no (?:otorgar|ofrecer|conceder|aplicar) ~4 <withdrawal>",
)
DECLARED = Phrase("(?:declar|dispon|inform|establec|constancia|acept|entiend|reconoc)* ~6 que no ~8 <withdrawal>")
_BOX = "(?:caja|envase|embalaje|empaque|paquete)"
BOX_OPENED = Phrase(
    "<must> ~3 (?:sellad[oa]s?|sin abrir) ~5 <withdrawal>|<withdrawal> ~6 <must> ~3 (?:sellad[oa]s?|sin abrir)",
    f"<withdrawal> ~2 <only> ~8 {_BOX} ~2 no ~2 abiert[oa]|no (?!pierd|perder)~4 <withdrawal> ~8 (?:abiert[oa]"
    f"|abr[ie]*) ~1 {_BOX}",
    f"(?:abiert[oa]|abr[ie]*|apertura) ~1 {_BOX} ~6 (?:no|pierde|impide) ~3 <withdrawal>",
    f"no ~4 <withdrawal> ~8 {_BOX} ~3 abiert[oa]",
)
MAY_NOT_BE_OPENED = Phrase(
    "<not_returnable>|usad*|instalad*|utilizad*|aceites?|quimicos?|pinturas?|suplementos?|bebidas?"
)
STILL_SEALED = Phrase(
    "(?:aunque|incluso|aun|siquiera) ~5 (?:sellad*|intact*|cerrad*|sin (?:abrir|uso|usar)|no ~3 (?:abiert|usad)*)",
    "(?:abiert|sellad|armad|usad)[oa]s? o no|esten o no (?:abiert|sellad|armad|usad)*",
)
SPOILS_OR_BESPOKE = Phrase("<perishable>|personaliz*|a (?:la )?medida|a pedido|medicamento*")
KEPT_OR_DAMAGED = Phrase("salvo|excepto|<misuse>")
NOT_SEEN = Phrase(
    "(?<!salvo )(?:no (?:[a-z]+ ){0,2}(?:visto|acceso directo)|sin (?:haber visto|ver|acceso directo))",
    "(?:reunion*|charlas?) (?:de (?:venta|presentacion)|convocad*)",
)
EXCEPTED = Phrase(
    "<not_returnable>|<misuse>|deterior*|sellos?|usad[oa]s?|utilizad*|abiert*|instalad*|activad*|armad*",
    "(?:si|cuando) ~3 (?:instal|us|utiliz|activ|arm)(?:aste|o)|montad[oa]s?|por metros?|(?:con|bajo) receta",
    "consumid[oa]s?|prestad*|danad*|(?:buen|perfecto|mismo) estado|etiquetas?|no cumpl*|(?<!no )presencial*",
    "tiendas? fisicas?|en (?:nuestr[oa]s?|el|la) (?:local*|establecimientos?|sucursal*)|cortad*|romp*|manch*"
    "|que la ley",
    "(?<!ni )(?<!como )(?<!y )(?<!o )en (?:(?:nuestras|las) tiendas|tienda|sala de ventas)(?! (?:online|on line"
    "|en linea|virtual*|web"
    "|y|o|ni) )",
    "(?:excepciones|casos) ~3 (?:ley|legal*)|(?:pasad|transcurrid|vencid|cumplid|expirad)* ~3 (?:plazo|dias)",
    "siguientes (?:casos|productos|bienes)|fuera del? plazo|despues de ~3 dias",
    # The title of a list of exceptions, where the page did not mark it as one.
    "(?<=^ )(?:[^ ]{1,3} )?(?:(?:<goods>|casos|categorias) (?:excluid*|exceptuad*|exent*|sin)|exclusiones) ~4 "
    "<withdrawal>(?= $)",
)
NOT_A_DENIAL = Phrase(
    "sin (?:expresion|expresar|costo|cargo|necesidad|dar|perder|afectar|perjuicio|retencion|indicar|justific*)",
    "no ~3 (?:costo|cobr*|necesari*)|irrenunciable|pero|aunque|no obstante|sin embargo",
    "excepcion*|(?<!no )(?<!se )(?<!ni )(?<!caso )(?<!tampoco )(?:puedes?|podras?) ejercer|(?:no|ni) (?:limit|afect"
    "|restring|impid|reemplaz|sustitu)*|<consumer> (?:puede|podra)",
)
# Returns for faults are the guarantee, and no substitute for the retracto; examples narrow nothing.
NO_EXCEPTION = Phrase(
    "(?:salvo|excepto|a menos|sin perjuicio) ~9 (?:<fault>|garantia)(?: ~5 danad*)?",
    "(?:incluyendo|incluid[oa]s|inclusive|incluso)(?: [a-z]+){1,8}",
)
# "Por ello" and its like lean on the sentence before for their subject.
CONSEQUENCE = Phrase("por (?:ello|eso|lo mismo|lo tanto|tal (?:razon|motivo)|est[ae] (?:razon|motivo))|en consecuencia")
SERVICES = Phrase("<services>")
GOODS = Phrase("<goods>")
ON_SALE = Phrase("<on_sale>")
PURCHASES = Phrase("<goods>|compras?|ventas?|pedidos?|sitio|tienda|web|contrato|renunci*")
NARROWED = Phrase("sobre|respecto|para|en|por|de|si|cuando")
HEDGES = Phrase(
    "(?:debe a|porque|ya|dado|puesto) ~2 servicios(?! (?:y|o) )",
    "(?:solo|unicamente) (?:en|para|si|cuando|respecto)|(?:salvo|excepto) (?!(?:que )?~6 (?:<fault>|garantia"
    "|danad))[a-z]+|(?:si|cuando) (?:el|la|los|las|ya|se)",
)


def check(passage: Passage) -> Answer:
    if (sealed := passage.says(BOX_OPENED)) and not passage.is_about(MAY_NOT_BE_OPENED):
        return Breach("withdrawal-right.sealed", sealed, ARGUABLE)
    match = passage.refuses(DENIED) or passage.says(DECLARED)
    if not match or NOT_A_DENIAL.search(match[0] + " "):
        return None
    if passage.in_trade(Trade.FLIGHTS) and not passage.says(GOODS):
        return None
    if passage.says(STILL_SEALED) and not passage.says(SPOILS_OR_BESPOKE):
        return Breach("withdrawal-right.unopened", match, BROAD)
    if passage.says(NOT_SEEN) and not passage.says(KEPT_OR_DAMAGED):
        return Breach("withdrawal-right.unseen", match, BROAD)
    excepted = EXCEPTED.search(named := NO_EXCEPTION.removed_from(passage.words))
    if (on_sale := passage.says(ON_SALE)) and (not excepted or ON_SALE.search(named)):
        return Breach("withdrawal-right.excluded", on_sale if passage.lead_in else match)
    subject_came_before = (match.start() == 0 or passage.says(CONSEQUENCE)) and EXCEPTED.search(passage.previous)
    if excepted or subject_came_before or passage.text.endswith(":"):
        return LAWFUL
    if (passage.is_about(SERVICES) and not passage.says(GOODS)) or passage.is_of_services():
        return LAWFUL
    # A shop that denies it, and says no more, denies it for what it sells.
    outright = Trade.GOODS in passage.context.trades and not passage.lead_in and not NARROWED.follows(match, 1)
    return Breach("withdrawal-right.excluded", match, PLAIN if outright or passage.clause_says(PURCHASES) else ARGUABLE)


RULE = Rule(
    check,
    cues=("retract arrepent arrepient desisti bis revoca",),
    clears=("withdrawal-right",),
    since=PRO_CONSUMER_ACT,
    hedges=HEDGES,
)
