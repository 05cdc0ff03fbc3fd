"""Articles 37 and 39: collection costs only after 20 days and within 9, 6 and 3%; no usury, and no harassment."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.quantities import periods
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, Answer, Breach, Rule

DAYS_OF_GRACE = 20
HIGHEST_PERCENT = 9
# Per day. The highest lawful rate has stayed under 0.15% a day.
USURIOUS_PERCENT = 0.2

COSTS = Phrase(
    "(?:gastos?|honorarios|cargos?|costos?|recargos?|comision) ~6 (?:cobranzas?|(?:gestion|gestiones) de cobro)",
    "(?:gastos|honorarios|costos) ~9 para (?:obtener el (?:pago|cobro)|cobrar (?:la deuda|lo adeudado))",
    "(?:cobr|carg|pag|aplic|agreg|sum)* ~4 (?:%|por ciento|pesos|uf) ~2 por ~3 cobranzas?",
    "(?:carta|llamada|visita)s? ~3 (?:cobro|cobranza) ~4 (?:costo|cobra*)",
)
PERCENT = Phrase("(?P<figure>\\d{1,3}(?:[.,]\\d{1,2})?) (?:%|por ciento)")
AT_ONCE = Phrase(
    "(?:desde|contar|partir) ~2 (?:dia siguiente|vencimiento|mora|atraso|fecha de (?:emision|vencimiento))"
    "|simple (?:atraso|retardo)|inmediat*",
)
BEYOND_THE_SCALE = Phrase(
    "capitaliz*|sin (?:tope|limite|sujecion)*|no vencidas|total del credito|cada (?:carta|llamada|visita|gestion)"
)
UNBOUNDED = Phrase(
    "(?:todos los|totalidad de los|cualquier|cualesquiera|todo) (?:gasto|honorario|costo)*|cualquiera (?:que )?sea",
    "que (?:determine|fije|establezca|cobre)",
)
BOUNDED = Phrase("ley|legal(?:es)?|topes?|limites?|maximos?|%|articulo 37|tribunal|juez")
BY_THE_STATUTE = Phrase(
    "articulo 37|(?<!sin sujecion a los )(?:topes?|limites?|maximos?) legal*|sin (?:costo|cargo)|no tiene costo"
)
LATE = Phrase("mora|morator*|atras*|retras*|retardo|impag*|vencimiento|vencid*")
DEBT = Phrase(
    "deud*|adeud*|cuotas?|credito|(?:extra|pre)?judicial*|(?:gastos?|honorarios) (?:de|por) cobranza|llamada|carta"
)
DAILY = Phrase("(?<=^ )~2 (?:diari[oa]|por (?:cada )?dia)")
HARASSES = Phrase(
    "(?:cobranza|morosidad|deuda) ~12 (?:empleador|familiares|vecinos|lugar de trabajo)",
    "cobranza ~9 (?:cualquier (?:hora|dia)|domingos|festivos)",
)
SPARES = Phrase("no|sin|nunca|excepto|salvo")


def check(passage: Passage) -> Answer:
    if (match := passage.says(HARASSES)) and " cobranza " in passage.words and not passage.says(SPARES):
        return Breach("consumer-law.collection-methods", match, BROAD)
    percents = [(match, float(match["figure"].replace(",", "."))) for match in PERCENT.finditer(passage.words)]
    if (costs := passage.affirms(COSTS)) and (passage.is_about(LATE) or passage.says(DEBT)):
        days = [period.days for period in periods(passage.words)]
        early = max(days) < DAYS_OF_GRACE if days else passage.says(AT_ONCE)
        dear = any(figure > HIGHEST_PERCENT for _, figure in percents)
        if (passage.says(BY_THE_STATUTE) and not dear) or " ningun caso " in passage.words:
            return LAWFUL
        if early or dear or passage.affirms(BEYOND_THE_SCALE):
            return Breach("hidden-charges.collection", costs)
        if days or percents:
            return LAWFUL
        unbounded = passage.says(UNBOUNDED) and not passage.clause_says(BOUNDED)
        return Breach("hidden-charges.collection", costs, ARGUABLE) if unbounded else None
    daily = next((match for match, figure in percents if figure >= USURIOUS_PERCENT and DAILY.follows(match, 5)), None)
    if daily and passage.says(LATE):
        return Breach("hidden-charges.interest", daily, BROAD if " interes" in passage.words else ARGUABLE)
    return None


RULE = Rule(check, cues=("cobr obtener % ciento",), clears=("hidden-charges",))
