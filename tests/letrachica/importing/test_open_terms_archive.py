import json
import os
import shutil
import subprocess
import warnings
import zipfile

import pytest

from crawler.extraction.limits import MAX_BYTES
from domain.errors import BadInput
from letrachica.importing import import_dataset, import_declarations, import_file, import_repository
from letrachica.merchants.editing import list_merchants, pin_document
from letrachica.publishing.exporting import export_declarations
from letrachica.settings import load_settings
from tests.support.history import FAIR, markdown, rows, settings_of, story, withhold
from tests.support.needs import need
from tests.support.nights import Watch
from tests.support.web import CLAUSES

TERMS = "Electro Pudú/Terms of Service"
RECUT = markdown(9, CLAUSES[:-2])


class Repository:
    def __init__(self, folder):
        need(shutil.which("git"), "git is not installed")
        self.folder = folder
        folder.mkdir()
        self.git("init")

    def git(self, *arguments, day="2024-01-01"):
        who = {
            f"GIT_{role}_{key}": value
            for role in ("AUTHOR", "COMMITTER")
            for key, value in {"NAME": "bot", "EMAIL": "bot@ota.example", "DATE": f"{day}T12:00:00Z"}.items()
        }
        environment = os.environ | who | {"GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(["git", *arguments], cwd=self.folder, env=environment, check=True, capture_output=True)

    def record(self, prefix, day, text, document=TERMS):
        file = self.folder / f"{document}.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, "utf-8")
        self.git("add", "--all")
        self.git("commit", "-m", f"{prefix} {document.replace('/', ' ')}", "-m", "From a snapshot.", day=day)


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "versions")
    repository.record("Update", "2023-01-01", "About this collection", "README")
    repository.record("Start tracking", "2023-01-05", markdown(5))
    repository.record("First record of", "2023-01-05", markdown(), "Electro Pudú/Imprint")
    repository.record("Record new changes of", "2024-02-01", markdown(9))
    repository.record("Apply technical or declaration upgrade on", "2024-02-01", RECUT)
    repository.record("Record new changes of", "2024-03-01", RECUT + "\n\n")
    repository.record("Record new changes of", "2024-04-01", "Error 404\n===\n\nPágina no encontrada")
    repository.record("Record new changes of", "2024-05-01", markdown(12, CLAUSES[:-2]))
    return repository


def dataset(path, *entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle, warnings.catch_warnings(action="ignore"):
        bundle.writestr("top/README.md", "About")
        for name, text in entries:
            bundle.writestr(f"top/{name}.md", text)
    return path


def declare(folder, service, name=None, key="terms", **terms):
    folder.mkdir(exist_ok=True)
    named = {kind.replace("_", " "): entry for kind, entry in terms.items()}
    (folder / f"{service}.json").write_text(json.dumps({"name": name or service, key: named}), "utf-8")
    return folder


def pins(settings):
    return {row["slug"]: (row["url"], row["document_url"], row["selector"]) for row in list_merchants(settings)}


def test_a_repository_slots_in_before_the_crawl_once(archive, repository):
    Watch(archive).sees(*FAIR)
    report = import_repository(settings_of(archive), repository.folder)
    assert story(archive) == [
        ("2023-01-05", "first"),
        ("2024-02-01", "material"),
        ("2024-02-01", "technical"),
        ("2024-05-01", "material"),
        ("2026-03-02", "technical"),
    ]
    assert (report.merchants, report.versions, report.same_wording) == (0, 4, 1)
    assert len(report.skipped) == 1 and "2024-04-01" in report.skipped[0]
    assert "Imprint (1)" in report.notes[-1]
    before = rows(archive, "versions"), rows(archive, "clauses", history=True)
    assert f"{before[0][3]['last_seen_before']:%Y-%m-%d}" == "2024-03-01"

    again = import_repository(settings_of(archive), repository.folder / ".git")
    assert (again.versions, again.known) == (0, 5)
    assert (rows(archive, "versions"), rows(archive, "clauses", history=True)) == before
    with pytest.raises(BadInput, match="one history cannot hold both"):
        import_repository(settings_of(archive), repository.folder, "Imprint")


def test_a_repositorys_names_and_settings_are_only_data(tmp_path, cli):
    repository, trace = Repository(tmp_path / "--versions"), tmp_path / "ran"
    service = "--output=ran $(touch ran); 'x'"
    repository.record("First record of", "2024-01-01", markdown(), f"{service}/Terms of Service")
    repository.record("Fix a typo in", "2024-01-02", markdown(6), f"{service}/Terms of Service")
    (repository.folder / ".git/info/attributes").write_text("* diff=mine")
    for setting in ("core.fsmonitor", "core.pager", "diff.external", "diff.mine.textconv"):
        repository.git("config", setting, f"touch {trace} #")
    done = cli("import", "repository", repository.folder, cwd=tmp_path)
    assert "letrachica assess" in done.stderr and "not one of Open Terms Archive's records" in done.stderr
    assert [row["name"] for row in list_merchants(load_settings())] == [service]
    assert not list(tmp_path.rglob("ran"))


def test_what_is_not_a_repository_or_a_dataset_is_refused(tmp_path):
    settings, empty = load_settings(), Repository(tmp_path / "empty")
    (empty.folder / "inside").mkdir()
    (tmp_path / "text.zip").write_text("not a zip")
    for function, path, message in [
        (import_repository, empty.folder, "no commits"),
        (import_repository, empty.folder / "inside", "not a git repository"),
        (import_repository, tmp_path / "missing", "not a folder"),
        (import_dataset, tmp_path / "text.zip", "not a ZIP"),
        (import_dataset, dataset(tmp_path / "bare.zip"), "has no SERVICE/TYPE/DATE.md"),
    ]:
        with pytest.raises(BadInput, match=message):
            function(settings, path)


def test_a_dataset_in_any_order_with_bad_entries(archive, tmp_path):
    path = dataset(
        tmp_path / "dataset.zip",
        (f"{TERMS}/2024-05-01T12-00-00Z", markdown(5)),
        (f"{TERMS}/2024-02-01T12-00-00Z", markdown(9)),
        (f"{TERMS}/2024-02-01T12-00-00Z", RECUT),
        (f"{TERMS}/2023-01-05T12-00-00Z", markdown(5)),
        (f"{TERMS}/2024-13-01T12-00-00Z", markdown(1)),
        (f"{TERMS}/2099-01-01T12-00-00Z", markdown(2)),
        (f"{TERMS}/2024-06-01T12-00-00Z", "a" * (MAX_BYTES + 1)),
        (f"{TERMS}/2024-07-01T12-00-00Z", ""),
    )
    report = import_dataset(settings_of(archive), path)
    assert [nature for _, nature in story(archive)] == ["first", "material", "technical", "material"]
    causes = ("not a time", "more than", "no text", "in the future")
    assert all(cause in line for cause, line in zip(causes, report.skipped, strict=True))
    assert import_dataset(settings_of(archive), path).versions == 0


def test_the_repository_tells_which_of_a_datasets_versions_were_technical(archive, tmp_path):
    repository = Repository(tmp_path / "versions")
    repository.record("First record of", "2024-01-01", markdown(9))
    repository.record("Refilter", "2024-01-09", RECUT)
    for day, text in (("01", markdown(9)), ("09", RECUT)):
        file = tmp_path / "unpacked" / TERMS / f"2024-01-{day}T12-00-00Z.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
    import_dataset(settings_of(archive), tmp_path / "unpacked")
    assert story(archive)[1] == ("2024-01-09", "material")
    assert import_repository(settings_of(archive), repository.folder).versions == 0
    assert story(archive)[1] == ("2024-01-09", "technical")
    assert rows(archive, "changes")[0]["effect"] is None


@pytest.mark.parametrize("dataset_first", [False, True])
def test_a_backdated_upgrade_keeps_its_place_among_the_commits(archive, tmp_path, dataset_first):
    repository = Repository(tmp_path / "versions")
    records = [
        ("First record of", "2024-01-01", markdown(5)),
        ("Record new changes of", "2024-03-01", markdown(9)),
        ("Apply technical or declaration upgrade on", "2024-02-01", RECUT),
        ("Record new changes of", "2024-04-01", markdown(12, CLAUSES[:-2])),
    ]
    for record in records:
        repository.record(*record)
    zipped = dataset(tmp_path / "d.zip", *((f"{TERMS}/{day}T12-00-00Z", text) for _, day, text in records))
    imports = [(import_repository, repository.folder), (import_dataset, zipped)]
    for function, path in imports[::-1] if dataset_first else imports:
        function(settings_of(archive), path)
    assert [nature for _, nature in story(archive)] == ["first", "material", "technical", "material"]
    assert [len(row["changes"]) for row in rows(archive, "changes") if row["material"]] == [1, 1]


@pytest.mark.parametrize("moved_by_git", [False, True])
def test_a_renamed_type_continues_its_history(archive, tmp_path, moved_by_git):
    repository, renamed = Repository(tmp_path / "versions"), "Electro Pudú/General Conditions of Sale"
    repository.record("First record of", "2024-01-01", markdown(5))
    import_repository(settings_of(archive), repository.folder)
    if moved_by_git:
        repository.git("mv", f"{TERMS}.md", f"{renamed}.md")
        repository.git("commit", "-m", "Rename a type", day="2024-02-01")
    else:
        repository.record("First record of", "2024-02-01", markdown(5), renamed)
    repository.record("Record new changes of", "2024-03-01", markdown(9), renamed)
    assert import_repository(settings_of(archive), repository.folder).skipped == []
    assert story(archive) == [("2024-01-01", "first"), ("2024-03-01", "material")]


def test_every_kind_comes_in_and_several_of_one(archive, tmp_path):
    types = ("Terms of Service", "General Conditions of Sale", "Privacy Policy", "Seller Warranty")
    entries = [(f"Pudú/{each}/2024-01-01T12-00-00Z", markdown(days)) for days, each in enumerate(types, 2)]
    import_dataset(settings_of(archive), dataset(tmp_path / "d.zip", *entries))
    declared = {each: {"fetch": f"https://pudu.example/{n}"} for n, each in enumerate(types)}
    import_declarations(settings_of(archive), [declare(tmp_path / "d", "Pudú", **declared)])
    assert [(row["kind"], row["document_url"][-1]) for row in list_merchants(settings_of(archive))] == [
        *(("terms", "0"), ("terms", "1"), ("privacy", "2"), ("guarantee", "3"))
    ]
    assert [nature for _, nature in story(archive)] == ["first"] * 4


def test_declarations_say_what_they_could_not_carry_over(archive, tmp_path):
    settings, folder = settings_of(archive), tmp_path / "declarations"
    plain = {"fetch": "https://a.example/t", "select": ["main", ".legal"]}
    declare(folder, "A", key="documents", Terms_of_Service=plain, Imprint=plain)
    combined = {"select": "main", "remove": ".ad", "filter": ["f"], "executeClientScripts": True, "selct": "p"}
    combined["combine"] = [{"fetch": "https://b.example/1", "select": {"startBefore": "h1", "endBefore": "hr"}}, plain]
    declare(folder, "B", General_Conditions_of_Sale=combined)
    declare(folder, "C", Terms_of_Service={"fetch": "https://b.example/c.pdf"})
    declare(folder, "D", Terms_of_Service={"fetch": "ftp://d.example/t"})
    declare(folder, "E", Terms_of_Service=["wrong"])
    (folder / "F.json").write_text("{")
    (folder / "A.history.json").write_text("{}")

    report = import_declarations(settings, [tmp_path])
    assert pins(settings) == {
        "a": ("https://a.example/", "https://a.example/t", "main, .legal"),
        "b": ("https://b.example/", "https://b.example/1", None),
        "c": ("https://b.example/c.pdf", "https://b.example/c.pdf", None),
    }
    assert [line[:6] for line in report.skipped] == ["D.json", "E.json", "F.json"]
    notes = " ".join(report.notes)
    lost = (
        "A.history.json",
        "Imprint",
        "`combine`",
        "`select`",
        "`remove`",
        "`filter`",
        "`selct`",
        "`executeClientScripts`",
    )
    assert all(name in notes for name in lost)
    again = import_declarations(settings, [folder])
    assert (again.merchants, again.pins, again.known) == (0, 0, 3)


def test_a_declaration_joins_the_right_merchant_and_respects_its_pin(archive, tmp_path):
    settings, folder = settings_of(archive), tmp_path / "d"
    Watch(archive), Watch(archive, "Homónima", "https://una.example/")
    pin_document(settings, "electro-pudu", "https://pudu.example/mine")
    declare(
        folder, "pudu.cl", "Electro Pudú", Terms_of_Service={"fetch": "https://ayuda.pudu.example/t", "select": "p"}
    )
    declare(folder, "Homónima", Terms_of_Service={"fetch": "https://otra.example/t", "select": "body"})
    import_declarations(settings, [folder])
    assert {slug: pin[1:] for slug, pin in pins(settings).items()} == {
        "electro-pudu": ("https://pudu.example/mine", None),
        "homonima": (None, None),
        "homonima-2": ("https://otra.example/t", None),
    }
    import_declarations(settings, [folder], replace_pins=True)
    assert pins(settings)["electro-pudu"][1:] == ("https://ayuda.pudu.example/t", "p")

    import_dataset(settings, dataset(tmp_path / "d.zip", ("pudu.cl/Terms of Service/2024-01-01T12-00-00Z", markdown())))
    assert [row["slug"] for row in rows(archive, "versions")] == ["electro-pudu"]


def test_a_declaration_gives_imported_history_its_name_and_site(archive, tmp_path):
    settings = settings_of(archive)
    import_dataset(settings, dataset(tmp_path / "d.zip", ("pudu/Terms of Service/2024-01-01T12-00-00Z", markdown())))
    folder = declare(tmp_path / "d", "pudu", "Electro Pudú", Terms_of_Service={"fetch": "https://pudu.example/t"})
    import_declarations(settings, [folder])
    assert [(row["merchant"], row["url"]) for row in rows(archive, "merchants")] == [
        ("Electro Pudú", "https://pudu.example/")
    ]


def test_exported_declarations_come_back_the_same(archive, tmp_path):
    settings, out = settings_of(archive), tmp_path / "out"
    Watch(archive).sees(*FAIR)
    for name in ("pdf", "selected", "hidden", "unlocated"):
        watch = Watch(archive, name, f"https://{name}.example/")
        if name == "hidden":
            watch.sees(*FAIR)
            withhold(watch)
    pin_document(settings, "pdf", "https://pdf.example/t.PDF?v=2")
    pin_document(settings, "selected", "https://selected.example/t", "#legal")

    assert export_declarations(settings, out) == 3
    assert json.loads((out / "electro-pudu.json").read_text("utf-8")) == {
        "name": "Electro Pudú",
        "terms": {"Terms of Service": {"fetch": "https://pudu.example/terminos", "select": "body"}},
    }
    assert "select" not in (out / "pdf.json").read_text()
    assert import_declarations(load_settings(), [out]).notes == []
    assert pins(load_settings()) == {slug: pins(settings)[slug] for slug in ("electro-pudu", "pdf", "selected")}


@pytest.mark.parametrize("newer_first", [False, True])
@pytest.mark.parametrize("renamed", ["General Conditions of Sale", "Conditions of Use"])
def test_a_type_renamed_between_two_datasets_is_one_document(archive, tmp_path, renamed, newer_first):
    def exported(name, months):
        entries = ((f"Pudú/{name}/2024-0{month}-01T12-00-00Z", markdown(month + 4)) for month in months)
        return dataset(tmp_path / f"{name}.zip", *entries)

    paths = [exported("Terms of Service", (1, 2)), exported(renamed, (1, 2, 3))]
    for place, path in enumerate(paths[::-1] if newer_first else paths):
        import_dataset(settings_of(archive), path, renamed if newer_first and not place else None)
    assert [nature for _, nature in story(archive)] == ["first", "material", "material"]


def test_a_declaration_pins_the_terms_under_their_new_name(archive, tmp_path):
    repository, settings = Repository(tmp_path / "versions"), settings_of(archive)
    repository.record("First record of", "2024-01-01", markdown(5))
    repository.record("First record of", "2024-02-01", markdown(5), "Electro Pudú/General Conditions of Sale")
    import_repository(settings, repository.folder)
    folder = declare(tmp_path / "d", "Electro Pudú", General_Conditions_of_Sale={"fetch": "https://pudu.example/t"})
    import_declarations(settings, [folder])
    assert [(row["key"], row["document_url"]) for row in list_merchants(settings)] == [("", "https://pudu.example/t")]


def test_a_saved_file_gives_a_service_its_site(archive, tmp_path):
    settings = settings_of(archive)
    import_dataset(settings, dataset(tmp_path / "d.zip", (f"{TERMS}/2024-01-01T12-00-00Z", markdown())))
    (tmp_path / "copy.md").write_text(markdown(), "utf-8")
    import_file(settings, tmp_path / "copy.md", "Electro Pudú", "2024-02-01", url="pudu.example/t")
    assert [row["url"] for row in rows(archive, "merchants")] == ["https://pudu.example/"]
