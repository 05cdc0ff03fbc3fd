"""Ley 19.628, articles 4, 12 and 13, and article 28 B: access, erasure and an end to advertising, free of charge."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, PLAIN, Answer, Breach, Rule

_DATA = "(?:datos|informacion personal|19[.]?628)"
_RIGHT = (
    "(?:elimin|borr|supres|suprim|rectific|correg|correcc|cancelacion|bloqueo|acceso|acceder|copia|consult|oposicion)*"
)
_ADVERTS = "(?:publicidad|publicitari*|promocional*|ofertas|boletin*|newsletter|marketing|llamadas de venta)"
EXERCISE = Phrase(f"{_RIGHT} ~7 {_DATA}|{_DATA} ~12 (?:elimin|borr|supres|suprim|rectific)*|derechos arco")
REFUSED = Phrase(
    f"no (?:podra*|puede*|tendra* derecho a) (?:pedir|solicitar|exigir) ~3 {_RIGHT}|renuncia* ~4 derechos? ~3 {_RIGHT}",
    "no (?:se )?(?:atend|atiend|acept|acog|tramit)* ~2 (?:solicitudes|peticiones)|aunque ~2 (?:pida|solicite)s?",
    "(?:a su arbitrio|discrecion*) ~3 (?:acog|acept|rechaz)*",
)
CHARGED = Phrase(
    "(?:tiene|tendra)n? un (?:costo|cargo|valor|precio)|previo pago|pagando(?! atencion)|(?:debe|debera)s? pagar"
    "|se cobrara*",
    "sujet[oa]s? (?:a|al) (?:un )?(?:cobro|pago|cargo)",
)
BURDENED = Phrase(
    "carta (?:notarial|certificada|documento)|ante notario|firma certificada|<only> ~3 (?:presencial*|en persona)"
)
IRREVOCABLE = Phrase(
    f"(?:autoriza*|consentimiento|consiente) ~12 {_DATA} ~8 (?:irrevocabl*|no ~2 revoca*)",
    f"(?:autoriza*|consentimiento|consiente) ~3 irrevocabl* ~9 {_DATA}",
)
ADVERTS = Phrase(_ADVERTS)
CANNOT_STOP = Phrase(
    "no (?:se )?(?:podra*|puede*|admite) ~2 (?:oponerse|(?:solicitar|pedir|exigir) ~2 (?:suspension|cese|baja|cesen"
    "|se suspenda*)|revoca*|desuscrib*|anularse|darse de baja|rechazar"
    "|dejar de recibir)",
    "sin (?:derecho|posibilidad|opcion) ~3 (?:oponerse|revoca*|desuscrib*|baja|cesen)|irrevocabl*",
    "(?:aun|aunque|incluso) ~5 (?:solicit|pid)* ~2 (?:suspension|baja|cese)",
)
STOPPING = Phrase("dejar de recibir|desuscri*|(?:baja|suspension|cese) de")
NEEDED = Phrase("ley|legal*|tributari*|pedidos?|transaccional*|gratuit*|sin costo")


def check(passage: Passage) -> Answer:
    if match := passage.says(IRREVOCABLE):
        return Breach("data-rights.irrevocable", match, BROAD)
    if passage.says(ADVERTS):
        match = passage.says(CANNOT_STOP) or (passage.says(STOPPING) and passage.affirms(CHARGED))
        if match and not passage.says(NEEDED) and " licencia " not in passage.words:
            return Breach("data-rights.advertising", match, BROAD)
    if not passage.is_about(EXERCISE):
        return None
    named = passage.says(EXERCISE)
    if match := passage.affirms(CHARGED):
        return Breach("data-rights.general", match, PLAIN if named else ARGUABLE)
    if named and (match := passage.says(REFUSED)):
        return (
            LAWFUL
            if passage.says(NEEDED) and " renuncia" not in match[0]
            else Breach("data-rights.general", match, BROAD)
        )
    match = named and passage.affirms(BURDENED)
    return Breach("data-rights.general", match, ARGUABLE) if match else None


RULE = Rule(
    check,
    cues=("datos informacion 19 derecho publici promocional ofertas boletin newsletter marketing llamadas",),
    clears=("data-rights",),
)
