"""Article 16 g: parts of the service, or benefits already offered, withdrawn at the provider's sole discretion."""

from analysis.statute.parties import POWER_CUES, sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, LAWFUL, Answer, Breach, Rule

_REMOVES = (
    "(?:elimin|retir|suprim|limit|restring|quit|remov|borr|suspend|discontinu|descontinu|modific|cambi|cancel|anul"
    "|caduc|reduc|disminu|rebaj)(?:ar|er|ir)"
)
BENEFITS = Phrase(f"<may> ~14 {_REMOVES} ~7 (?:puntos|beneficios?|saldos?|millas|promocion*|cupon*|descuentos?)")
SERVICE = Phrase(f"<may> ~14 {_REMOVES} ~7 (?:servicios?|funcion*|prestaciones|clases|canales|senales|cursos|cupo)")
CONTENT = Phrase(
    "<may> ~14 (?:eliminar|borrar|retirar|ocultar) ~5 (?:contenidos? ~3 usuarios?|[st]us (?:contenidos?|resenas"
    "|publicaciones)|cualquier (?:contenido|publicacion))"
)
PROGRAMME_ENDS = Phrase(
    "(?:puntos|beneficios|millas) (?:podran?|pueden?) ~2 (?:termin|elimin|cancel|anul|suspend|modific)* ~3 <at_will>",
)
AT_WILL = Phrase("<no_reason>|<no_notice>")
SPARED = Phrase("<future_only>|<for_cause>|manten[ci]*|(?:razones|motivos) de seguridad")


def check(passage: Passage) -> Answer:
    if lapse := passage.says(PROGRAMME_ENDS):
        return LAWFUL if passage.clause_says(SPARED) else Breach("discretion.benefits", lapse, ARGUABLE)
    benefits = sellers_power(passage, BENEFITS)
    content = sellers_power(passage, CONTENT)
    match = benefits or content or sellers_power(passage, SERVICE)
    if not match:
        return None
    if passage.clause_says(SPARED):
        return LAWFUL
    reason = "discretion.benefits" if benefits else "discretion.content" if content else "discretion.general"
    return Breach(reason, match, ARGUABLE) if passage.says(AT_WILL) else None


RULE = Rule(
    check,
    cues=(
        "contenido resena publicacion puntos beneficio saldo millas promocion cupon descuento servicio funcion "
        "prestaciones clases canales senales cursos cupo",
        POWER_CUES,
        "elimin retir suprim limit restring quit remov borr suspend discontinu descontinu modific cambi cancel anul "
        "caduc reduc disminu rebaj ocult termin",
    ),
    clears=("discretion",),
)
