import json
from datetime import date

import pytest

from domain.errors import BadInput
from letrachica.checking.analyzing import read_clauses
from letrachica.models.training import read_labelled

TEXT = "No respondemos por ningún daño, ni por nuestros errores."


def saved(tmp_path, content):
    (tmp_path / "clauses.csv").write_text(content, "cp1252")
    return tmp_path / "clauses.csv"


def test_loose_clauses_come_from_a_spreadsheet_too(tmp_path):
    (loose,) = read_clauses(saved(tmp_path, f"Título;Cláusula;as_of\nDaños;{TEXT};2020-03-01\n"))
    assert (loose.clause.text, loose.clause.heading, loose.as_of) == (TEXT, ("Daños",), date(2020, 3, 1))


def test_a_single_column_keeps_its_commas(tmp_path):
    file = saved(tmp_path, f'texto\n{TEXT}\n"{TEXT}"\n')
    assert [loose.clause.text for loose in read_clauses(file)] == [TEXT, TEXT]


def test_an_unquoted_comma_never_drops_a_label(tmp_path):
    with pytest.raises(BadInput, match=r"line 2: .*in quotes"):
        read_labelled(saved(tmp_path, f'text,categories\n"{TEXT}",liability-limit,provider-errors\n'))


def test_clauses_may_come_through_a_pipe(cli):
    done = cli("analyze", "--clauses", "/dev/stdin", "--json", input=json.dumps({"text": TEXT}))
    assert json.loads(done.stdout)["abusive"]
