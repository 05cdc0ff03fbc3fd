"""The version of the law as we apply it. Stored findings and formal checks are made again when it changes."""

import hashlib
import inspect

from analysis.formal.checks import check_wording
from analysis.rationales import reasons
from analysis.statute import context, deadlines, lawful, parties, passage, quantities, scope, trades
from analysis.statute.needs import vocabulary
from analysis.statute.phrases import Phrase
from analysis.statute.rules import RULES
from domain.law_dates import REFORMS
from domain.taxonomy import categories

# Raise it when the same data would give other findings or formal checks; a test of expected findings says when.
REVISION = 5


def deciding_data() -> list[object]:
    """Return the data that findings depend on: wordings, periods, grades, dates, reasons and articles.

    Comments, names and layout are no part of it.
    """
    shared = (context, deadlines, lawful, parties, passage, quantities, scope, trades)
    modules = [*shared, *(inspect.getmodule(rule.check) for rule in RULES)]
    values = [value for module in modules for name, value in vars(module).items() if name.isupper()]
    values += [each for value in values if isinstance(value, dict) for each in value.values()]
    return [
        REVISION,
        sorted(value.wordings for value in values if isinstance(value, Phrase)),
        sorted({value for value in values if isinstance(value, int | float)}),
        [(rule.name, rule.cues, rule.clears, rule.since) for rule in RULES],
        REFORMS,
        vocabulary(),
        reasons(),
        [(each.slug, each.article) for each in categories().values()],
        check_wording(),
    ]


RULES_VERSION = hashlib.sha256(repr(deciding_data()).encode()).hexdigest()[:8]
