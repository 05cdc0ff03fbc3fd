"""Articles 14 and 20: every new product has the guarantee, on sale or not, in its box or not."""

import re

from analysis.statute.context import Assurance
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase, words_after
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.scope import (
    consumers_fault,
    denies,
    extra_cover,
    given_free,
    no_fault_found,
    same_means_of_payment,
)
from domain.law_dates import PRO_CONSUMER_ACT

# "... ni devoluciones de dinero" is the longest tail that adds no condition.
BARE_TAIL = 4

_LACKS = (
    "(?:no|ni) (?:se |le |les )?(?:tien|tendr|cuent|pose|inclu|aplic|acept|admit|ofrec|otorg|hay|hab|da|goz|esta"
    "|realiz|hac|har|permit|proced|exist|efectu|recib|son|pued|pod)*"
)
NO_GUARANTEE = Phrase(
    f"{_LACKS} (?:(?:con|de|a|la|por|ningun|ninguna|tipo|derecho|cubiert*|sujet*|cambios?|devolucion*|ni|o|y) "
    "){0,6}<guarantee>",
    "(?:sin|carecen? de|excluid* de|exent* de|fuera de) (?:derecho a |la |toda )?<guarantee>|no se consider* para "
    "garantia",
    "<guarantee> ~5 no (?:se )?(?:aplica|cubre|rige|es valida|sera valida|procede)*|sin cobertura (?:por|de|ante) "
    "<fault>",
    "(?<=^ )ningun* ~4 (?:tiene|cuenta con|incluye) <guarantee>",
)
NO_RETURNS = Phrase(
    f"{_LACKS} (?:(?:con|de|a|la|el|ningun|tipo|derecho|sujet*|ser|aceptar|realizar|hacer|ofrecer|objeto"
    "|cancelaciones|anulaciones|ni) "
    "){0,4}(?:cambios?|devolucion*|cambiad*|devuelt*|reembolsad*|cambiarse|devolverse|cambiables?|retornables?)",
    "no se (?:cambian?|devuelven?) ni|ni se (?:cambian?|devuelven?)|(?<=^ )ventas? final(?:es)?",
    "<on_sale> ~2 no (?:pueden|podran|seran|son) (?:ser )?(?:reembols|devuel|cambi)*|(?<!no )solo ~2 <goods> (?:a|de) "
    "precio (?:regular|normal)",
    "sin (?:derecho a |posibilidad de )?(?:cambios?|devolucion*) (?:ni|o|y)",
    "(?:ventas?|compras?) (?:son |es |sera |seran |se considera* )(?:final*|definitiv*)",
    "(?:son|es|seran?|considera*|como) (?:de )?ventas? (?:final*|definitiv*)",
)
ALL_FINAL = Phrase("(?<=^ )(?:todas )?(?:las|nuestras) (?:ventas|compras) son (?:finales|definitivas)")
DOUBLE_DENIAL = Phrase(
    "no (?:estan?|quedan?) (?:excluid|exent)*|(?<=^ )ningun* ~5 sin garantia|(?<!no )(?:tienen?|mantienen?) "
    "(?:la |su )?garantia legal"
)
ON_SALE = Phrase("<on_sale>")
GOODS_ON_SALE = Phrase("<goods> ~2 <on_sale>")
RETURNS = Phrase("devol*|devuel*|<refund>")
GUARANTEE = Phrase("<guarantee>")
RETURNS_OR_EXCHANGES = Phrase("cambios?|devolucion*|retracto")
COUPONS = Phrase("acumulables?|canjeables?|(?<!con )(?:cupon*|gift ?cards?|tarjetas? de regalo|recargas)")
OF_COUPONS = Phrase(
    "(?<=^ )(?:el|los) (?:cupon*|codigos?|descuentos?)",
    "(?<=^ )(?:la|el|est[ae]) (?:promocion|beneficio de (?:despacho|envio)) ~1 no (?:aplica|es valid[oa]) "
    "(?:a|en|para)",
)
GOODS = Phrase("<goods>|ventas?|compras?")
FAULT = Phrase("<fault>")
FACTORY_FAULTS_OUT = Phrase(
    "(?:no (?:se )?(?:acept|admit|recib|cubr|hay|habra|proced)*|no (?:es|sera) valida) ~9 (?:por|con|las|los) "
    "(?:fallas?|defectos?) de (?:fabrica*|origen|ensamble)(?! ~6 (?:despues|pasad|transcurrid|fuera|vencid"
    "|posterior)*)",
    "(?:no (?:cubre|cubrira|incluye|ampara|comprende)|excluye) (?:l[oa]s )?(?:fallas?|defectos?|desperfectos?) de "
    "(?:fabrica*|origen|ensamble)",
)
_PAYING = (
    "(?:(?:contrat|compr|adquir|pag)* ~3 (?:garantia extendida|seguro|plan de proteccion)|(?:registr|inscrib|activ)* "
    "~1 (?:producto|garantia))"
)
AT_A_PRICE = Phrase(
    f"(?:<fault>|garantia legal) ~12 (?:<must>|<only> si|requiere|exige) ~1 {_PAYING}",
)
OF_THE_GUARANTEE = Phrase("garantia (?:legal )?(?:de|es de|dura|por)(?= $)")
TOO_LATE = Phrase("despues|pasad*|vencid*|transcurrid*|posterior*")
AFTERWARDS = Phrase("despues|pasad*|vencid*|transcurrid*|mas alla|posterior*|accidental*|<misuse>")
UNLESS = Phrase("salvo|excepto|a menos|sino|solo|distint*|que no|ajen*|sin (?:boleta|comprobante)")
EVEN_FAULTY = Phrase(
    "(?:aunque|incluso|aun|ni siquiera|inclusive) ~6 (?:<fault>|danad*)",
    "(?:ningun|cualquier) (?:motivo|caso|concepto|circunstancia)|ninguna circunstancia|sin excepcion*",
)
SPARED = Phrase("<keeps_rights>|<except_faults>|<second_hand>|(?:pero|aunque) si ~2 (?:<fault>|garantia)")
CONSUMERS_DOING = Phrase(
    "adulterad*|borrad*|consumibles?|en otr[oa]s? (?:comercio|tienda)s?|no (?:son|es|se consideran?) (?:una? )?<fault>",
    "<misuse>|<change_of_mind>|<perishable>|usad[oa]s?|alterad*|modificad*|abiert*|boleta|comprobante",
)
# "..., ya que son artesanales" gives a reason, and sets no condition.
BECAUSE = Phrase("(?:ya|dado|puesto|debido a|por lo|asi) que")
NOT_RETURNABLE = Phrase("<not_returnable>")
# An exclusion of some damage, not of a product.
KINDS_OF_DAMAGE = Phrase(
    "garantia (?:por|contra|ante) (?!(?:<fault>|ser|tratarse|estar|ningun*|parte|lo|cuanto|su|el|la|fabrica*) )[a-z]+",
    "no cubre|danos?|deterioros?|roturas?|excluid* de(?! toda)",
)
CONDITIONAL = Phrase(
    "si|cuando|que|pasad*|transcurrid*|despues|fuera|vencid*|caso|sin (?:su|el|la|boleta|etiqueta*|embalaje|caja)",
    "en efectivo|posterior*|plazos?|debido|contrario|cuentas? de|talla|color|sabor|tiendas?|sucursal*|direccion|fecha",
    "a domicilio",
)
WEBSITE = Phrase(
    "sitio|web|software|declaraciones|representaciones|expresas|plataforma|contenidos?|informacion|implicitas?"
    "|servicios?|<freight>"
)
PACKAGING = Phrase(
    "(?:<must>|requisito*|siempre que|<only>|indispensable|imprescindible|exig*|requier*) ~16 "
    "(?:(?:embalaje|empaque|caja|envase|envoltorio)s? (?:\\w+ )?original*|sin uso|sin usar|sellad[oa]s?)"
)
_NO_BOX = "(?:sin|no ~3 (?:con|en|tengan?|incluyan?|conserv*)) (?:su |la |el )?(?:caja|embalaje|empaque|envase)"
NO_BOX_NO_GUARANTEE = Phrase(
    f"{_NO_BOX} ~5 (?:no|pierd*|perder*) ~3 <guarantee>",
    f"(?:no (?:se )?(?:acept|recib|aplic|proced|dar)*|pierd*|perder*) ~3 <guarantee> ~6 {_NO_BOX}",
    f"<guarantee> (?:se (?:anula|pierde|invalida)|queda (?:nula|sin efecto)) ~5 {_NO_BOX}",
)
SIX_MONTHS = Phrase("(?:6|seis) meses|garantia legal")
CLAIM = Phrase(
    "(?:hacer|haga|hacerse) (?:efectiva|valida|valer|uso de) (?:la |su |tu )?<guarantee>|(?:para|por) ~3 <guarantee>",
    "<guarantee> ~3 (?:<only>|requiere|exige)|<fault>",
)
OPTIONAL = Phrase(
    "<change_of_mind>|no aplica|idealmente|posible|preferen*|recomend*|no es (?:necesario|requisito)",
    "no (?:se )?(?:exig|requier|necesit)*",
)
HEDGES = Phrase(
    "(?:6|seis) meses|180 dias|(?:salvo|excepto|a menos)|si tienen|pero|por (?:gusto|talla)|informad*|advertid*"
    "|rotulad*",
)


def check(passage: Passage) -> Answer:
    no_guarantee, no_returns = passage.refuses(NO_GUARANTEE), passage.refuses(NO_RETURNS)
    denial = no_guarantee or no_returns
    if (priced := passage.affirms(AT_A_PRICE)) and not passage.says(AFTERWARDS):
        return Breach("legal-guarantee.at-a-price", priced, BROAD)
    if (factory := passage.says(FACTORY_FAULTS_OUT)) and not (passage.says(UNLESS) or _is_timed(passage)):
        return Breach("legal-guarantee.excluded", factory, ARGUABLE)
    if (box := passage.says(NO_BOX_NO_GUARANTEE)) and not passage.says(SPARED):
        return Breach("legal-guarantee.packaging", box, BROAD)
    if denial and (denies(denial) or passage.says(DOUBLE_DENIAL)):
        return LAWFUL
    if not denial:
        return _packaging(passage)
    if passage.says(EVEN_FAULTY) and passage.says(FAULT) and not passage.says(SPARED):
        return Breach("legal-guarantee.excluded", denial)
    if passage.clause_says(SPARED):
        return LAWFUL
    if passage.introduces:
        return None
    if passage.says(OF_COUPONS) or (passage.says(COUPONS) and not passage.says(GOODS_ON_SALE)):
        return None
    if on_sale := passage.says(ON_SALE):
        if not no_guarantee and (passage.is_about(CONSUMERS_DOING) or passage.is_of_services()):
            return LAWFUL
        kept = Assurance.GUARANTEE in passage.context.assurances
        no_way_back = BROAD if passage.says(RETURNS) and not kept else ARGUABLE
        return Breach("legal-guarantee.sale-items", on_sale, PLAIN if no_guarantee else no_way_back)
    if passage.is_about(CONSUMERS_DOING) or consumers_fault(passage):
        return LAWFUL
    if not no_guarantee and (passage.is_about(NOT_RETURNABLE) or passage.is_of_services()):
        return LAWFUL
    if no_guarantee and not (
        passage.says(KINDS_OF_DAMAGE) or passage.lead_in or passage.says(WEBSITE) or _is_conditional(passage)
    ):
        return Breach("legal-guarantee.excluded", no_guarantee, ARGUABLE)
    if no_returns and not (_is_conditional(passage) or passage.says(WEBSITE)) and _is_unqualified(passage, no_returns):
        return _blanket(passage, no_returns)
    return None


def _is_timed(passage: Passage) -> bool:
    """Whether faults are refused only after some time. The guarantee's own length sets no such time."""
    return any(not OF_THE_GUARANTEE.precedes(period.match, 5) for period in periods(passage.words)) or bool(
        passage.says(TOO_LATE)
    )


def _blanket(passage: Passage, denial: re.Match[str]) -> Breach:
    kept = Assurance.GUARANTEE in passage.context.assurances
    if passage.says(EVEN_FAULTY):
        return Breach("legal-guarantee.excluded", denial, ARGUABLE if kept else BROAD)
    # Where faults are covered elsewhere, a final sale still takes the retracto away.
    no_retracto = passage.context.omits(Assurance.WITHDRAWAL) and passage.as_of >= PRO_CONSUMER_ACT
    if kept and no_retracto and passage.says(ALL_FINAL):
        return Breach("withdrawal-right.excluded", denial, ARGUABLE)
    return Breach("legal-guarantee.excluded", denial, SUGGESTIVE if kept else ARGUABLE)


def _is_conditional(passage: Passage) -> bool:
    return bool(CONDITIONAL.search(BECAUSE.removed_from(passage.words)))


def _is_unqualified(passage: Passage, denial: re.Match[str]) -> bool:
    """Whether the denial is about goods in general, or so short that it names nothing else."""
    return passage.is_about(GOODS) or len(words_after(denial, BARE_TAIL + 1).split()) <= BARE_TAIL


def _packaging(passage: Passage) -> Answer:
    match = passage.affirms(PACKAGING)
    if not match or passage.is_about(OPTIONAL) or (passage.says(NOT_RETURNABLE) and not passage.says(CLAIM)):
        return None
    if passage.says(CLAIM) or (passage.heading_says(GUARANTEE) and not passage.heading_says(RETURNS_OR_EXCHANGES)):
        return Breach("legal-guarantee.packaging", match, ARGUABLE)
    for_faults = passage.clause_says(FAULT) and not (passage.clause_says(OPTIONAL) or passage.clause_says(SIX_MONTHS))
    return Breach("legal-guarantee.packaging", match, SUGGESTIVE) if for_faults else None


RULE = Rule(
    check,
    cues=(
        "garantia seguro proteccion registr cobertura fabrica origen ensamble regular normal cambi reembols devol "
        "devuel final definitiv "
        "original sellad",
        "no ni sin carec exclu exent fuera venta compra pierd perder original sellad solo ningun anula invalida deb "
        "requiere exige necesario requisito",
    ),
    clears=("legal-guarantee",),
    unless=(no_fault_found, extra_cover, given_free, same_means_of_payment),
    hedges=HEDGES,
)
