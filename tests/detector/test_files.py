import json
import zipfile
from dataclasses import replace

import pytest

from analysis.decision.combiner import shipped_combiner
from detector.files import LEXICAL, MANIFEST, SHIPPED, load_detector, save_detector
from detector.fitting import fit_detector
from domain.errors import BadInput, DamagedModel
from domain.taxonomy import categories
from tests.detector.clauses import NEW_FAIR, NEW_FORUM, NEW_LIABILITY, ROWS

DETECTOR = fit_detector(ROWS, ("es",))


@pytest.fixture
def folder(tmp_path):
    save_detector(DETECTOR, tmp_path / "model")
    return tmp_path / "model"


def test_a_saved_model_answers_as_before(folder):
    texts = [NEW_LIABILITY, NEW_FORUM, NEW_FAIR]
    assert load_detector(folder).detect(texts, name_all=True) == DETECTOR.detect(texts, name_all=True)


def test_the_version_follows_the_content(folder, tmp_path):
    stricter = replace(DETECTOR.heads, calibration=replace(DETECTOR.calibration, flag_at=0.9))
    versions = []
    for detector in (fit_detector(ROWS, ("es",)), fit_detector(ROWS[1:], ("es",)), replace(DETECTOR, heads=stricter)):
        save_detector(detector, tmp_path / "other")
        versions.append(load_detector(tmp_path / "other").version)
    assert versions[0] == load_detector(folder).version
    assert len(set(versions)) == 3


def test_no_word_of_the_training_rows_is_kept(folder):
    with zipfile.ZipFile(folder / LEXICAL) as archive:
        content = b"".join(map(archive.read, archive.namelist())) + (folder / MANIFEST).read_bytes()
    assert b"arenas" not in content.lower()


def test_other_line_endings_are_no_damage(folder):
    version = load_detector(folder).version
    (folder / MANIFEST).write_bytes((folder / MANIFEST).read_bytes().replace(b"\n", b"\r\n"))
    assert load_detector(folder).version == version


@pytest.mark.parametrize(
    ("name", "damage", "said"),
    [
        (LEXICAL, lambda content: content[:-50], "lexical.npz does not match"),
        (LEXICAL, None, "lexical.npz: No such file"),
        (MANIFEST, None, "letrachica-model.json: No such file"),
        (MANIFEST, lambda content: content[:40], "cannot be understood"),
        (MANIFEST, lambda content: b"[]", "cannot be understood"),
        (MANIFEST, lambda content: content.replace(b"forum-choice", b"foreign-law"), "does not match"),
        (MANIFEST, lambda content: json.dumps({"format": 99}).encode(), "another release"),
    ],
)
def test_damage_is_named_in_one_line(folder, name, damage, said):
    if damage:
        (folder / name).write_bytes(damage((folder / name).read_bytes()))
    else:
        (folder / name).unlink()
    with pytest.raises(DamagedModel, match=said) as caught:
        load_detector(folder)
    assert "\n" not in str(caught.value)


def test_a_missing_folder_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match="no model folder"):
        load_detector(tmp_path / "none")


def test_the_shipped_models_are_small_and_complete():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 10_000_000
    assert set(load_detector(SHIPPED / "es").categories) == set(categories())
    assert shipped_combiner().fitted_with == load_detector(SHIPPED / "es").version
