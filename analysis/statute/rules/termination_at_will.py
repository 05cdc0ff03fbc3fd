"""Article 16 a: the provider may not end or suspend the contract on its own."""

from analysis.statute.parties import POWER_CUES, is_consumers, sellers_power
from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import ARGUABLE, BROAD, LAWFUL, SUGGESTIVE, Answer, Breach, Rule

_ENDS = (
    "(?:termin(?:ar|arl*)|cancel(?:ar|arl*)|suspend(?:er|erl*)|anul(?:ar|arl*)|rescindir|resolver|revocar|bloquear"
    "|cerrar|eliminar|desactivar"
    "|inhabilitar|deshabilitar|interrumpir|finalizar|discontinuar|descontinuar|cesar|caducar|(?:poner|dar) "
    "(?:termino|fin)|desahuciar|dejar de (?:prestar|proporcionar|ofrecer)|rescindamos|restringir|excluir|dar de baja"
    "|dar por terminad*|dejar sin efecto)"
)
_CONTRACT = (
    "(?:contratos?|acuerdo|cuentas?|servicios?|suscripcion*|membresias?|acceso|registro|plan|relacion|<order>"
    "|usuarios?|inscripcion|matricula|tarjeta|entradas?|arriendo|licencia|plataforma|evento|cupo|linea de credito"
    "|sitio|[st]u (?:uso|derecho))"
)
ENDS = Phrase(
    f"<may> ~24 {_ENDS} ~10 {_CONTRACT}",
    f"<may> ~6 (?:determinar|decidir|disponer|ordenar|proceder a|dar) (?:la |el )?(?:suspension|cancelacion|termino"
    f"|terminacion|cierre|bloqueo|cese) ~5 {_CONTRACT}",
)
IS_ENDED = Phrase(
    f"{_CONTRACT} ~5 (?:podran?|pueden?) ser ~2 (?:cancelad|suspendid|terminad|anulad|eliminad|bloquead|revocad"
    "|interrumpid|desactivad|inhabilitad|rescindid|cerrad)*(?! por (?:el|la) <consumer>)"
)
# In Chile "cancelar" also means to pay.
PAYING = Phrase("cancelar ~12 (?:con|mediante|via|por) (?:tarjetas?|transferencia|efectivo|webpay)")
OTHER_OBJECT = Phrase("cantidades|contenidos?|comentarios?|publicaciones|enlaces?")
BEFORE_A_DATE = Phrase("hasta ~3 antes")
BY_THE_SELLER = Phrase(
    "(?:por|cuando) (?:la |el )?<seller>|<no_notice>|nuestr[oa] ~2 (?:criterio|discrecion)|sin ~2 causa"
)
NO_REASON = Phrase("<no_reason>")
# Ending a contract "unilateralmente" for a stated cause is no ending at will.
ONLY_ONE_SIDED = Phrase("unilateral*")
AT_WILL = Phrase("<no_notice>|<any_time>")
WHATEVER_THE_REASON = Phrase(
    "cualquier (?:otr[oa] )?(?:motivo|razon|causa)",
    # In "sin autorización, informándole el motivo" the reason is given.
    "sin (?!~3 (?:inform|indic|comunic|senal|explic)ando*)~4 (?:causa|causal*|motivo|justifica*|explicacion*)",
    "(?:in)?(?:cumpla|frinja|fringe)n? o no",
)
KEEPS_THE_MONEY = Phrase("sin ~3 (?:<refund>|devolucion|indemnizacion|compensacion|responsabilidad)")
CONDITION = Phrase("si|cuando|caso|que")
FOR_CAUSE = Phrase(
    "<for_cause>|<force_majeure>|manten[ci]*|seguridad|a (?:solicitud|peticion|pedido) (?:del|de este|tuy[oa]|suy[oa])"
    "|spam"
)
MERE_EXAMPLES = Phrase("especialmente|en especial|en particular|por ejemplo|incluyendo|entre otr[oa]s")
# Discretion that reaches only those who have in fact broken the rules is a stated cause.
ONLY_WRONGDOERS = Phrase("(?:<consumer>|cuentas|quienes) que (?:sean? |son |hayan? )?<for_cause>")
CONDITIONAL = Phrase(
    "(?<!incluso )(?<!aun )(?<!vez en )(?:si|cuando|siempre que|(?:en )?caso de(?: que)?) "
    "(?!(?:asi )?(?:lo )?(?:estim|consider"
    "|dese|decid|quier|crea))[a-z]+",
    "(?:<consumer>|cuentas?|quien*) que ~1 [a-z]+(?:e|en|a|an)|devolv*|(?<!sin )reembols*|a (?:solicitud|peticion)",
    "(?:cuentas|pedidos|reservas|usuarios) (?:cuy[oa]s?|con|(?!registrad|afiliad|realizad)[a-z]+[ai]d[oa]s"
    "|inactiv[oa]s)",
)


def check(passage: Passage) -> Answer:
    match = sellers_power(passage, ENDS) or (passage.says(BY_THE_SELLER) and passage.says(IS_ENDED))
    if not match:
        return LAWFUL if any(is_consumers(passage, verb) for verb in ENDS.finditer(passage.words)) else None
    if OTHER_OBJECT.search(match[0] + " ") or passage.says(PAYING) or passage.says(BEFORE_A_DATE):
        return None
    if passage.says(WHATEVER_THE_REASON):
        return Breach("unilateral-termination.at-will", match)
    grade = ARGUABLE if passage.says(CONDITIONAL) else BROAD
    for_cause = passage.says(FOR_CAUSE)
    if passage.says(NO_REASON) and not (for_cause and passage.says(ONLY_ONE_SIDED)):
        if for_cause and passage.says(ONLY_WRONGDOERS):
            return LAWFUL
        return Breach("unilateral-termination.at-will", match, ARGUABLE if for_cause else grade)
    if for_cause and passage.says(AT_WILL) and MERE_EXAMPLES.precedes(for_cause, 5):
        return Breach("unilateral-termination.at-will", match, ARGUABLE)
    if for_cause or passage.introduces:
        return LAWFUL
    if passage.says(AT_WILL):
        return Breach("unilateral-termination.at-will", match, grade)
    if passage.says(KEEPS_THE_MONEY):
        return Breach("unilateral-termination.general", match, ARGUABLE)
    if passage.says(CONDITION):
        return None
    return Breach("unilateral-termination.general", match, ARGUABLE if " cualquier " in match[0] else SUGGESTIVE)


RULE = Rule(
    check,
    cues=(
        "termina termino cancel suspend anul rescind resolver revoca bloque cerra elimina desactiv inhabilit "
        "deshabilit interrump fin discontinu descontinu cesar caducar baja efecto desahuci prestar "
        "proporcionar ofrecer restringir excluir suspension cierre cese",
        POWER_CUES,
    ),
    clears=("unilateral-termination", "discretion", "refusal-to-sell"),
)
