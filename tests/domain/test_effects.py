import pytest

from domain.changes import Change, ChangeKind
from domain.effects import Effect, Elsewhere, Mark, Side, weigh

DROPPED = "La empresa no se hace responsable por pérdidas o daños del producto durante el transporte."


def flagged(text):
    return Side([text], [Mark(0, "liability", text, counted=True)], analysed=True)


@pytest.mark.parametrize(
    ("elsewhere", "effect"),
    [
        ("No nos hacemos responsables por daños o pérdidas de los productos durante su transporte.", Effect.NEUTRAL),
        ("No respondemos por los errores que tengan los precios publicados.", Effect.BETTER),
    ],
)
def test_a_clause_that_moved_in_another_person_and_order_was_not_dropped(elsewhere, effect):
    removal = Change(ChangeKind.REMOVED, (0,), (), material=True)
    balance = weigh([removal], flagged(DROPPED), Side([], [], analysed=True), Elsewhere(after=[flagged(elsewhere)]))
    assert balance.effect is effect
