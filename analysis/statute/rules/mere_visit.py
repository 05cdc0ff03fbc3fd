"""Article 12 A: a visit alone creates no obligation."""

import re

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.scope import third_party_site

_VISIT = (
    "(?:naveg*|visit(?!antes? )*|acced*|acceso|ingres*|entr(?:ar|a|as|e)|usar*|uso|usa|usas|usando|utiliz*|utilice*"
    "|permanec*|permanencia|explorar|consultar*|interact*|abrir|ver|recorr*)"
    "(?! (?:[a-z]+ ){0,2}(?:datos|cupon*|codigos?|tarjetas?|claves?|correo|formulario|pedido|gift|pasarela|webpay"
    "|paypal|transbank|mercado pago) )"
)
_ACCEPTS = (
    "(?:acept(?:a|as|an|o|ando|ad[oa]s?|acion|aste)|(?<!sin )(?<!podra )(?<!podras )(?<!puede )(?<!para )(?<!de "
    ")aceptar|(?:esta|estas|estar|estan) (?:de acuerdo|conforme)|aprobacion"
    "|conformidad(?<! de conformidad)(?<! en conformidad)|acuerdas? (?:cumplir|respetar|estar|quedar|y)"
    "|vinculantes?|obligad[oa]s? (?:por|a)|(?:expres|manifiest)* (?:su|tu) acuerdo|obligarse|compromete[sn]? a "
    "~4 (?:cumplir|respetar)(?:l[oa]s| ~2 <terms>)|adhesion|adhiere[ns]?|obligacion de (?:respetar|cumplir)"
    "|consient*|consenti(?:miento|do|dos)|(?:qued|est)(?:a|as|an|ara|ar|e) (?:obligad|sujet|vinculad|regid|sometid"
    "|comprometid)*"
    "|(?:se obliga|te obligas)(?! a no| a $)|(?:le|te) (?:aplican|rigen|obliga|obligan)"
    "|se someten?|te sometes|se acoge|firmar (?:est|el|un)*|adherid[oa]s?)"
)
_IMPLIES = (
    "(?:implic|constitu|supon|signific|conllev|import|atribuy|equival|entend|entiend|indic|consider|expres|confirm"
    "|presum|manifiest|llevan? envuelta|interpret|tratad|compr[eo]n?[dm]|acarre|vale|cuenta como)*"
)
BINDS = Phrase(
    "(?:al|por el|por la|con el|con la|con solo|basta con|mediante el|mediante la|si|cuando|quien*|desde ~3 que"
    "|caso de(?= (?:avanzar|continuar|navegar|usar|utilizar|acceder) )"
    f"|(?:persona|usuario|aquel|el)s? que) ~5 {_VISIT} ~40 {_ACCEPTS}",
    "(?<!rigen )(?<!regulan )(?<!regular )"
    f"(?:(?:el|la|su|tu|todo|toda|cualquier) (?:sol[oa] |simple |mer[oa] )?(?:hecho de )?|(?<=^ )){_VISIT} ~25 "
    f"{_IMPLIES} ~12 {_ACCEPTS}",
    f"(?:navegando|accediendo|usando|utilizando|visitando|ingresando) ~20 {_ACCEPTS}",
    f"{_ACCEPTS} ~14 (?:por el (?:solo |mero |simple )?hecho del?|por (?:su|la) (?:sola|mera|simple)|al(?: momento "
    f"de)?|desde ~3 que(?: el <consumer>)?"
    f"|con solo|por el|con el|mediante el) (?:[a-z]+ (?:y o|o) )?{_VISIT}",
    "<terms> ~4 (?:obligan?|vinculan?|son (?:obligatori|vinculant)*) ~6 (?:que|quien*) (?:visit|naveg|acced|ingres"
    "|entr)*",
    "con (?:su|tu) (?:solo )?(?:uso|navegacion|visita) ~2 (?:se obliga|te obligas|acepta*)",
    "adquiere ~2 (?:condicion|calidad) ~3 por (?:la|el) (?:mer[oa]|sol[oa]|simple) (?:hecho de )?(?:naveg|visit|acce)*",
)
SITE = Phrase(
    "visit*|sitios?|web*|paginas?|portal|plataforma|tienda|aplicacion|app|www|cl|com|servicios?|naveg*|funcionalidad*"
)
ADDRESS = re.compile(r"\w\.[a-z]{2,8}\b")
# Whatever is entered or used, under any name, is the site.
OPENS_WITH_IT = Phrase("(?<=^ )(?:[^ ]{1,4} ){0,2}al (?:usar|utilizar|acceder|ingresar|entrar)")
TERMS = Phrase(
    "<terms>|lineamientos|aviso|lo siguiente|todo (?:esto|lo)|obliga*|vinculad*|dispuesto|ell[oa]s|mism[oa]s"
    "|al presente"
)
BROWSING = Phrase(
    "al ver|funcionalidad*|naveg*|visit*|acced*|acceso|ingres*|sitios?|web*|paginas?|portal|plataforma|aplicacion|app"
)
EXPLICIT = Phrase(
    "casilla|checkbox|cli(?:c|ck)*|marc(?:ar|a la|ando)|boton|presion*|puls*|tild*|(?<!equivale a )firm(?:ar|a|ando)",
    "(?:debe|debera|debes|deberas|deberan|necesario|requisito|pedira|solicitara|pediremos) ~6 acept*|previa aceptacion",
    "(?:solo|unicamente) (?:si|cuando|al|quien*|desde) ~5 (?:acept|compr|registr|contrat)*|(?:forma|manera|modo) "
    "inequivoc*",
)
# A click is only one of the ways of accepting.
VISIT_SUFFICES = Phrase(
    "al (?:navegar|visitar|acceder|ingresar) ~8 o ~6 (?:cli(?:c|ck)*|casilla|boton)",
    "(?:cli(?:c|ck)*|casilla|boton|pulsar) ~5 o (?:bien |simplemente )?(?:al )?(?:navegar|visitar|acceder|usar"
    "|utilizar)",
)
SIGNING_UP = Phrase(
    "(?:el|al|con el|su) (?:registr*|inscri*) (?!o |y o )~8 (?:para|como|en)",
    "al (?:registrar*|crear|comprar|contratar)(?! o | y | acced| us| utiliz| naveg)",
)
NOT_ONLY_SIGNING_UP = Phrase(
    "(?:acced|naveg|visit|ingres|us|utiliz)* ~8 o ~3 (?:registr|compr|contrat|us|utiliz)*|o (?:naveg|visit|acced|us"
    "|utiliz)*",
)
AND_BUYING = Phrase(
    "y (?:al )?(?:realizar (?:una |un )?(?:compra|pedido)*|comprar|registrar*|contratar|inscribir*)(?! o )"
)
OTHER_ACT = Phrase(
    "al (?:crear|registrar*|comprar|contratar|pagar|confirmar|completar|finalizar|realizar|suscribir*|inscribir*"
    "|reservar|enviar)",
    "al ingresar ~1 (?:datos|cupon|codigo)",
)
ANOTHER_ACT_ACCEPTS = Phrase(
    "(?:podr|pued)* ~10 (?<!o )al (?:pagar|confirmar|comprar|finalizar|contratar|registrar*) ~4 acept*",
    "(?:despues|luego) de haber aceptado",
    "acept* ~4 (?:recien |solo )?al (?:pagar|confirmar|comprar|finalizar|contratar)(?! ~3 o )",
)
NO_NEED = Phrase("sin (?:necesidad|que|tener)|no (?:se requiere|hace falta|es necesario)")
DEFINES = Phrase("se (?:llama|denomina)*|(?:se entiende*|entiendase) por")
NOT_THE_TERMS = Phrase("no|entregar|proporcionar|recibir|cookies")
MERELY = Phrase("sol[oa] hecho|naveg*|visit*|mer[oa]|simple|sol[oa] (?:uso|hecho|acceso)")
RESTATED = Phrase(
    "no (?:le |te |se |lo )?(?:impon|implic|gener|oblig|constitu|supon|signific|crea|import|entend|entiend|consider"
    "|vincul"
    "|equival|bast|compromet)*|ninguna obligacion|obligacion alguna|sin (?:quedar|obligar*|compromiso|que ello)",
)
ABOUT_CHANGES = Phrase(
    "(?:continu*|sig[au]*|segui*) ~40 (?:cambios|modifica*|actualiza*)",
    "(?:cambios|modifica*|actualiza*) ~30 (?:continu*|sig[au]e*|segui*)",
)
OUR_TERMS = Phrase("<terms>|aviso|lo siguiente|dispuesto|ell[oa]s|mism[oa]s|al presente")
ONLY_PRIVACY = Phrase("privacidad|cookies|datos")
THE_CONTRACT = Phrase("terminos|condiciones|contrato|acuerdo")
HEDGES = Phrase(
    "casilla|cli(?:c|ck)|no (?:le |te |lo |se )?(?:oblig|vincul|impon|implic|requier)*|(?:solo|unicamente|recien) "
    "(?:al|si|cuando|desde|quien*|con (?:la|su|tu))",
    "(?:sin|ningun) compromiso",
)


def check(passage: Passage) -> Answer:
    if passage.says(RESTATED) or (_asks_for_an_act(passage) and not passage.says(VISIT_SUFFICES)):
        return LAWFUL
    match = passage.says(BINDS)
    merely = passage.says(MERELY)
    if passage.says(OTHER_ACT) and not merely and not (match and passage.says(BROWSING)):
        return LAWFUL
    site = passage.says(SITE) or passage.says(OPENS_WITH_IT) or ADDRESS.search(passage.text)
    terms = passage.says(TERMS) or passage.heading_says(THE_CONTRACT)
    if not (match and site and terms) or passage.says(ABOUT_CHANGES) or passage.says(DEFINES):
        return None
    if passage.says(ANOTHER_ACT_ACCEPTS):
        return LAWFUL
    if NOT_THE_TERMS.follows(match, 1) or (
        passage.says(SIGNING_UP) and not (merely or passage.says(NOT_ONLY_SIGNING_UP))
    ):
        return LAWFUL
    if not passage.says(TERMS) or (passage.says(ONLY_PRIVACY) and not passage.says(THE_CONTRACT)):
        return Breach("tacit-acceptance.visit", match, ARGUABLE if merely else SUGGESTIVE)
    if passage.says(AND_BUYING) and not merely:
        return Breach("tacit-acceptance.visit", match, SUGGESTIVE)
    if passage.says(AND_BUYING) or not (passage.says(BROWSING) and passage.says(OUR_TERMS)):
        return Breach("tacit-acceptance.visit", match, ARGUABLE)
    return Breach("tacit-acceptance.visit", match, PLAIN if merely or passage.says(OPENS_WITH_IT) else BROAD)


def _asks_for_an_act(passage: Passage) -> bool:
    return any(not NO_NEED.precedes(match, 5) for match in EXPLICIT.finditer(passage.words))


def _of_another_site(passage: Passage) -> bool:
    return (
        third_party_site(passage) and " terceros " in passage.words + passage.heading
    ) or " externas " in passage.words


RULE = Rule(
    check,
    cues=(
        "naveg visit acced acceso ingres entra usa uso utili permanec permanencia explorar consultar interact abrir "
        "recorr",
        "acept acuerd conformidad adhe adhier consient consenti obliga sujet vincula somete compromet "
        "adquiere conforme aprobacion acoge regid sometid firmar aplican rigen contrae",
    ),
    clears=("tacit-acceptance",),
    unless=(_of_another_site,),
    hedges=HEDGES,
)
