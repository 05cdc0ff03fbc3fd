"""Article 12 A: a visit alone creates no obligation."""

import re

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule

_VISIT = (
    "(?:naveg*|visit*|acced*|acceso|ingres*|entrar|usar*|uso|usa|usas|usando|utiliz*|utilice*|permanec*|permanencia"
    "|explorar|consultar)"
    "(?! (?:[a-z]+ )?(?:datos|cupon*|codigos?|tarjetas?|claves?|correo|formulario|pedido|gift) )"
)
_ACCEPTS = (
    "(?:acept(?:a|as|an|ando|ado|ados|adas|acion|ar)|(?:esta|estas|estar) (?:de acuerdo|conforme)|aceptaste|aprobacion"
    "|conformidad(?! (?:a|con) l[ao] (?:ley|dispuesto))"
    "|vinculantes?|obligad[oa] (?:por|a)|(?:expres|manifiest)* (?:su|tu) acuerdo|obligarse|compromete[sn]? a "
    "(?:cumplir|respetar)(?:l[oa]s| ~2 <terms>)|adhesion|adhiere"
    "|consient*|consenti(?:miento|do)|(?:queda|quedas|quedara|quedar) (?:obligad|sujet|vinculad|regid|sometid)*"
    "|(?:se obliga|te obligas)(?! a no| a $)"
    "|se someten?|te sometes|se acoge|firmar (?:est|el|un)*|adherid[oa]s?)"
)
BINDS = Phrase(
    f"(?:al|por el|por la|con el|con la|con solo|mediante el|si|cuando|quien*|(?:persona|usuario)s? que) ~5 {_VISIT} "
    f"~30 {_ACCEPTS}",
    "(?<!rigen )(?<!regulan )"
    f"(?:el|la|su|tu) (?:sol[oa] |simple |mer[oa] )?(?:hecho de )?{_VISIT} ~25 "
    "(?:implic|constitu|supon|signific|conllev|import|atribuy|equival|entend|entiend|indic|consider|expres|confirm"
    f"|presum|manifiest)* ~12 {_ACCEPTS}",
    f"(?:navegando|accediendo|usando|utilizando|visitando|ingresando) ~20 {_ACCEPTS}",
    f"{_ACCEPTS} ~14 (?:por el (?:solo|mero|simple) hecho del?|al|desde ~3 que(?: el <consumer>)?|con solo|por el"
    f"|con el) (?:[a-z]+ (?:y o|o) )?{_VISIT}",
    "<terms> ~4 (?:obligan?|vinculan?|son (?:obligatori|vinculant)*) ~5 (?:que|quien*) (?:visit|naveg|acced|ingres)*",
)
SITE = Phrase("visit*|sitios?|web*|paginas?|portal|plataforma|tienda|aplicacion|app|www|cl|com|servicios?|naveg*")
ADDRESS = re.compile(r"\w\.[a-z]{2,8}\b")
USING_IT = Phrase(
    "al (?:usar|utilizar|acceder a|ingresar a) ~6 (?:acept*|de acuerdo) ~5 (?:est[oa]s|presentes) <terms>"
)
TERMS = Phrase("<terms>|aviso|lo siguiente|todo (?:esto|lo)|obliga*|vinculad*|dispuesto|ell[oa]s|mism[oa]s")
BROWSING = Phrase("naveg*|visit*|acced*|acceso|ingres*|sitios?|web|paginas?|portal|plataforma|aplicacion|app")
EXPLICIT = Phrase(
    "casilla|checkbox|cli(?:c|ck)*|marc(?:ar|a la|ando)|boton|presion*|(?<!equivale a )firm(?:ar|a|ando)",
    "(?:debe|debera|debes|deberas|deberan|necesario|requisito|pedira|solicitara|pediremos) ~6 acept*|previa aceptacion",
)
# A click is only one of the ways of accepting.
VISIT_SUFFICES = Phrase("al (?:navegar|visitar|acceder|ingresar) ~8 o ~6 (?:cli(?:c|ck)*|casilla|boton)")
SIGNING_UP = Phrase(
    "(?:el|al|con el|su) (?:registr*|inscri*) (?!o |y o )~8 (?:para|como|en)",
    "al (?:registrar*|crear|comprar|contratar)(?! o | y | acced| us| utiliz)",
)
AND_BUYING = Phrase("y (?:realizar una compra|comprar|registrar*|contratar)(?! o )")
OTHER_ACT = Phrase(
    "al (?:crear|registrar*|comprar|contratar|pagar|confirmar|completar|finalizar|realizar|suscribir*|inscribir*"
    "|reservar|enviar)",
    "al ingresar ~1 (?:datos|cupon|codigo)",
)
DEFINES = Phrase("se (?:llama|denomina)*|se entiende* por")
NOT_THE_TERMS = Phrase("no|entregar|proporcionar|recibir|cookies")
MERELY = Phrase("sol[oa] hecho|naveg*|visit*|mer[oa]|simple|sol[oa] (?:uso|hecho|acceso)")
RESTATED = Phrase(
    "no (?:le |te )?(?:impon|implic|gener|oblig|constitu|supon|signific|crea|import)*|ninguna obligacion",
    "obligacion alguna",
)
ABOUT_CHANGES = Phrase(
    "(?:continu*|sig[au]*|segui*) ~40 (?:cambios|modifica*|actualiza*)",
    "(?:cambios|modifica*|actualiza*) ~30 (?:continu*|sig[au]e*|segui*)",
)


def check(passage: Passage) -> Answer:
    if passage.says(RESTATED) or (passage.says(EXPLICIT) and not passage.says(VISIT_SUFFICES)):
        return LAWFUL
    match = passage.says(BINDS)
    if passage.says(OTHER_ACT) and not passage.says(MERELY) and not (match and passage.says(BROWSING)):
        return LAWFUL
    site = passage.says(SITE) or passage.says(USING_IT) or ADDRESS.search(passage.text)
    if not (match and site and passage.says(TERMS)) or passage.says(ABOUT_CHANGES) or passage.says(DEFINES):
        return None
    if NOT_THE_TERMS.follows(match, 1) or (passage.says(SIGNING_UP) and not passage.says(MERELY)):
        return LAWFUL
    browsing = passage.says(BROWSING) and not passage.says(AND_BUYING)
    return Breach("tacit-acceptance.visit", match, BROAD if browsing else ARGUABLE)


RULE = Rule(
    check,
    cues=(
        "naveg visit acced acceso ingres entrar usa uso utili permanec permanencia explorar consultar",
        "acept acuerdo conformidad adhe adhier consient consentimiento obliga sujet vincula somete compromet "
        "conforme aprobacion acoge regid sometid firmar",
    ),
    clears=("tacit-acceptance",),
)
