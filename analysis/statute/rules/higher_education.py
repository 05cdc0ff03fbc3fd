"""Articles 3 ter and 3 quáter: a first-year student withdraws for 1% of the fee, and certificates are free."""

from analysis.statute.passage import Passage
from analysis.statute.phrases import Phrase
from analysis.statute.rule import BROAD, LAWFUL, Answer, Breach, Rule
from analysis.statute.rules.debt_collection import PERCENT
from analysis.statute.rules.withdrawal_denied import DENIED
from analysis.statute.trades import Trade

HIGHEST_PERCENT = 1

WITHDRAWAL = Phrase("retract*")
KEEPS = Phrase("reten*|retien*|descont*|cobr*")
KEEPS_THE_FEE = Phrase(
    "(?:perder*|pierde*|retendra|retiene) ~4 matricula(?! ~9 (?:1|uno) (?:%|por ciento))",
    "matricula ~3 no ~2 (?:<refund>|devuel*|devol*)|no ~2 (?:<refund>|devuel*|devol*) ~2 matricula",
)
FIRST_YEAR = Phrase("primer ano|alumnos nuevos")
WITHHOLDS = Phrase(
    "no ~3 (?:emit|entreg|otorg|extend)* ~2 certificados? ~12 (?:deudas?|moros*|impag*|al dia)",
    "(?:deudas?|moros*) ~8 no ~4 certificados?|certificados? ~9 (?:<only>|<must>|requisito) ~6 al dia",
)


def check(passage: Passage) -> Answer:
    if match := passage.says(WITHHOLDS):
        return Breach("consumer-law.certificates", match, BROAD)
    if not (passage.says(WITHDRAWAL) and passage.in_trade(Trade.HIGHER_EDUCATION)):
        return None
    percents = PERCENT.finditer(passage.words)
    dear = next((each for each in percents if float(each["figure"].replace(",", ".")) > HIGHEST_PERCENT), None)
    match = (dear and KEEPS.precedes(dear, 8) and dear) or passage.says(KEEPS_THE_FEE)
    match = match or (passage.says(FIRST_YEAR) and passage.says(DENIED))
    return Breach("withdrawal-right.first-year", match) if match else LAWFUL


RULE = Rule(check, cues=("retract certificado",), clears=("withdrawal-right", "forfeiture"))
