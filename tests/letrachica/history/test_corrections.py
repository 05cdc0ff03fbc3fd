"""Held texts and retractions: they count nowhere, and stay in the audit trail."""

import json
from datetime import timedelta

import pytest

from domain.errors import BadInput
from domain.kinds import TERMS
from letrachica.publishing.site import report
from letrachica.reviewing import corrections
from storage.documents import document_of, pin
from tests.support.history import FAIR, assess, rows, settings_of
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, TERMS_URL, Watch

OWN = (f"Electro Pudú informa: {PAYMENT}", DELIVERY, GUARANTEE)
GATEWAY = "https://lenga.example/condiciones"
STRANGERS = (
    "Estas condiciones regulan el contrato entre Lenga y cada comercio que acepta cobrar mediante su botón.",
    "Lenga descuenta su tarifa de cada abono, y podrá retener los fondos del usuario ante cualquier reclamo.",
    "El comercio se obliga a guardar sus claves, y será responsable de toda operación que se haga con ellas.",
)


@pytest.fixture
def watch(archive):
    watch = Watch(archive)
    watch.sees(*OWN)
    return watch


def pinned(watch, url):
    with watch.archive.write() as session:
        pin(session, document_of(session, watch.id, TERMS), url, watch.when + timedelta(hours=1))


def test_a_strangers_text_waits_once_and_is_accepted_from_the_command_line(watch, archive, cli):
    assert [watch.sees(*STRANGERS, url=GATEWAY) for _ in range(2)] == ["held", "held"]
    assert (len(watch.versions), watch.document.url) == (1, TERMS_URL)
    assert watch.versions[0].ownership["verdict"] == "own"
    db = ("--db", archive.path)
    (waiting,) = map(json.loads, cli("held", "list", "--json", *db).stdout.splitlines())
    assert "The text does not name the company." in waiting["evidence"]
    assert STRANGERS[1] in cli("held", "show", waiting["id"], *db).stdout
    cli("held", "accept", waiting["id"], *db)
    accepted = watch.versions[-1]
    assert (accepted.public_id, accepted.ownership["verdict"], watch.document.url) == (
        waiting["id"],
        "accepted",
        GATEWAY,
    )
    assert watch.sees(*STRANGERS[:2], NO_LIABILITY, url=GATEWAY) != "held"
    assert cli("held", "list", "--json", *db).stdout == ""
    assert "no text" in cli("held", "accept", waiting["id"], *db, status=2).stderr


def test_a_rejected_text_is_not_held_again(archive):
    watch, settings = Watch(archive), settings_of(archive)
    watch.sees(*STRANGERS, url=GATEWAY)
    watch.sees(*STRANGERS, "Lenga puede cambiar su tarifa.", url=GATEWAY)
    (waiting,) = corrections.held(settings)
    corrections.reject(settings, waiting["id"], "Es de la pasarela.")
    assert watch.sees(*STRANGERS, "Lenga puede cambiar su tarifa.", url=GATEWAY) == "not-terms"
    assert (corrections.held(settings), watch.document.url, watch.sees(*OWN)) == ([], None, "new")
    assert [row["reason"] for row in corrections.held(settings, decided=True)] == ["Es de la pasarela."]


def test_a_retracted_version_leaves_the_counts_and_the_site_and_does_not_come_back(watch, archive, tmp_path, cli):
    watch.sees(*OWN, NO_LIABILITY)
    assess(archive)
    site, wrong = report(settings_of(archive)).parent, watch.versions[-1]

    def published():
        texts = (file.read_bytes() for file in site.rglob("*") if file.is_file())
        return any(b"o perjuicios que sufra" in text or wrong.public_id.encode() in text for text in texts)

    assert published() and rows(archive, "findings")
    cli("retract", wrong.public_id, "--reason", "Era un borrador.", "--db", archive.path)
    assert not (published() or rows(archive, "findings", history=True) or rows(archive, "changes"))
    assert [row["was_read"] for row in rows(archive, "checks")] == [True, False]
    (kept,) = corrections.held(settings_of(archive), wrong.public_id)
    assert (kept["state"], kept["reason"], kept["clauses"][-1]) == ("retracted", "Era un borrador.", NO_LIABILITY)
    assert watch.sees(*OWN, NO_LIABILITY) == "not-terms"


def test_the_version_after_a_retracted_one_never_takes_its_number(watch, archive):
    watch.sees(*OWN, NO_LIABILITY)
    wrong = watch.versions[-1]
    corrections.retract(settings_of(archive), wrong.public_id, "Mal leída.")
    watch.sees(*OWN[:2], NO_LIABILITY)
    assert watch.versions[-1].id > wrong.id


def test_a_wrong_pin_to_a_similar_text_is_no_change_and_retracting_it_shows_the_real_one(watch, archive):
    pinned(watch, "https://pudu.example/mayoristas")
    watch.sees(*OWN, NO_LIABILITY, url="https://pudu.example/mayoristas")
    pinned(watch, None)
    watch.sees(*OWN[:2], GUARANTEE.replace("6", "3"))
    assert [(version.material, version.cause) for version in watch.versions[1:]] == [(False, "pin")] * 2
    corrections.retract(settings_of(archive), watch.versions[1].public_id, "Dirección equivocada.")
    assert [(row["material"], len(row["changes"])) for row in rows(archive, "changes")] == [(True, 1)]


def test_a_retracted_document_has_no_versions_and_its_address_is_in_doubt(watch, archive):
    settings = settings_of(archive)
    watch.sees(*FAIR)
    for reference, reason, more, message in [
        ("electro-pudu", "Ajena.", {}, "give its kind"),
        ("electro-pudu", " ", {"kind": "terms"}, "give a reason"),
        ("electro-pudu", "Ajena.", {"kind": "terms", "key": "otra"}, "no such terms document"),
    ]:
        with pytest.raises(BadInput, match=message):
            corrections.retract(settings, reference, reason, **more)
    assert len(corrections.retract(settings, "Electro Pudú", "Ajena.", kind="terms")) == 2
    assert (watch.versions, watch.document.url, rows(archive, "merchants")[0]["grade"]) == ([], None, None)
    assert watch.sees(*OWN, NO_LIABILITY) == "held"
