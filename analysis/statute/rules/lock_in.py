"""Articles 3 a, 16 g and 17 A: nobody is enrolled by default, or made to pay for a service that they have left."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, SUGGESTIVE, Answer, Breach, Rule
from analysis.statute.trades import Trade

# A longer notice than this, to stop a renewal, is a trap and no longer a courtesy.
LONGEST_NOTICE_DAYS = 31

ENROLLED = Phrase(
    "(?:qued|ser|est)* (?:automaticamente )?(?:inscrit|suscrit|afiliad|incorporad|adherid)[oa]s? ~3 "
    "(?:automatica*|seguro|club|programa|plan|membresia|servicio|por un)",
    "(?:agreg|incorpor|inclu|activ|contrat|inscrib|suscrib|marcad|anad)* ~5 (?:por defecto|automaticamente)",
    "viene ~1 (?:pre)?(?:marcad|seleccionad)*|te (?:incorporamos|inscribimos|suscribimos)|pasaran? a cobrarse",
)
EXTRA = Phrase("seguros?|club|membresia|asistencia|premium|garantia extendida|suscri*|adicional*|programa")
PAID = Phrase("cobr*|cargar*|cargo|factur*|prima|de pago|cuota")
UNASKED = Phrase(
    "salvo que|a menos que|mientras no|hasta que|si ~3 no (?:llam|avis|rechaz|pid|solicit|desactiv|manifi|indi[cq])*",
    "sin ~3 (?:aviso|consentimiento|solicit*|autorizacion|aceptacion)",
)
RENEWS = Phrase("(?:renov|renuev|prorrog)* ~5 (?:automatica*|tacita*|sol[oa]s?|por (?:periodos|anos|otros?))")
NO_WAY_OUT = Phrase(
    "sin (?:posibilidad|opcion|derecho) ~3 (?:baja|desist*|cancel*|termin*|retir*)|sin que ~4 pueda (?:retir|cancel"
    "|termin)*",
    "(?:carta (?:certificada|notarial)|en persona|presencial*)(?! o )(?<! o en persona)",
)
NOTICE = Phrase("anticipacion|antelacion|antes del?")
LEAVING = Phrase(
    "(?:termino|terminacion|retiro|cancelacion|baja|salida|rescision|resolucion) anticipad[oa]|anticipadamente",
    "(?:se retir[ea]|retirarse|retiro|abandon[ea]|deje|renunci[ae]|desist*|salir|darse de baja|pone termino"
    "|cancel(?:a|e|ar)|termin(?:a|e|ar)|anula(?:r|cion)) ~4 (?:plan|contrato|membresia|gimnasio|curso|carrera"
    "|programa|poliza|matricula|antes|suscripcion|servicio|preuniversitario)|(?:alumn|estudiante|soci)* ~2 se retir*"
    "|no (?:haga|hiciere|hiciera) uso|(?:retiro|suspension|abandono) de (?:los |sus )?estudios",
)
_REST = "(?:cuotas|mensualidades|meses|primas|cargos fijos|rentas|periodos?)"
PAYS_THE_REST = Phrase(
    "(?:pag|cumpl)* ~2 totalidad de la (?:deuda|obligacion)",
    f"(?:pag|cobr|deb|cuesta|exigible)* ~7 {_REST} ~3 (?:restantes?|que (?:falt|rest|qued)*|faltantes?|por vencer"
    f"|pendientes hasta|futur[oa]s)",
    "(?:pag|cobr|deb)* ~4 (?:arancel|importe|valor|precio) (?:anual )?(?:completo|total|integro)"
    "|arancel es indivisible",
    "(?:pag|cobr|deb)* ~2 (?:totalidad|total|100 %) del? ~1 (?:arancel|contrato|plan|ano|periodo)",
    "no (?:l[oe] )?(?:libera|exime)* ~5 (?:pago|pagar) ~3 (?:cuotas|arancel|mensualidades)",
)
PENALTY = Phrase("multas?|penalizacion*|penalidad*|clausula penal|cargo por termino")
CANNOT_LEAVE = Phrase(
    "(?:plan|contrato|membresia|suscripcion) ~3 no (?:se )?(?:podra|puede) (?:ser )?(?:cancel|termin|anul|rescind)* ~4 "
    "(?:antes|anticipadamente)",
    "no (?:podra*|puede*) (?:poner termino|terminar|cancelar|darse de baja|retirarse) ~5 (?:antes|durante|hasta)",
    "permanencia (?:minima )?obligatoria",
)
FREE = Phrase(
    "pagar al <consumer>",
    "(?:sin|no|ni) ~3 (?:multas?|penalizacion*|penalidad*|permanencia)|(?:cualquiera de las|ambas) partes",
)
STILL_OWED = Phrase("telefono|celular|equipo|prepago|credito|ya (?:prestad|usad|consumid|cursad)*")


def check(passage: Passage) -> Answer:
    if (match := passage.affirms(ENROLLED)) and passage.says(EXTRA) and passage.says(PAID) and " renov" not in match[0]:
        return Breach("lock-in.by-default", match, BROAD if passage.says(UNASKED) else SUGGESTIVE)
    if match := passage.affirms(RENEWS):
        long_notice = any(p.days > LONGEST_NOTICE_DAYS and NOTICE.follows(p.match, 4) for p in periods(passage.words))
        if long_notice or passage.says(NO_WAY_OUT):
            return Breach("lock-in.renewal", match, BROAD)
    if passage.says(FREE):
        return LAWFUL
    if match := passage.says(CANNOT_LEAVE):
        return Breach("lock-in.general", match, ARGUABLE)
    if not passage.says(LEAVING):
        return None
    if passage.says(STILL_OWED):
        return LAWFUL
    if match := passage.affirms(PAYS_THE_REST):
        return Breach("lock-in.penalty", match, BROAD)
    match = passage.affirms(PENALTY)
    if match and passage.is_of_services() and not passage.in_trade(Trade.FLIGHTS):
        return Breach("lock-in.penalty", match, ARGUABLE)
    return None


RULE = Rule(
    check,
    cues=(
        "inscri suscri afiliad incorpor adherid defecto automatica marcad premarcad seleccionad preseleccionad "
        "cobrarse "
        "renov renuev prorrog anticipad retir abandon deje renunci desist salir baja termin cancel anula rescind "
        "permanencia arancel subsist totalidad",
    ),
    clears=("lock-in",),
)
