import functools
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from domain.errors import BadInput, DamagedModel, LetraChicaError
from domain.findings import UNLICENSED_SOURCE
from letrachica.models import corpus
from letrachica.models.classifiers import load_retriever
from letrachica.models.corpus import install_corpus, installed_examples, remove_corpus
from letrachica.settings import load_settings
from tests.support.labelled import labelled, write_corpus
from tests.support.ollama import dead_server


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "clone" / corpus.IN_REPOSITORY


@pytest.fixture
def checksums(copy):
    return write_corpus(copy)


@pytest.fixture
def address(copy, checksums):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=copy)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_adds_marked_examples_to_retrieval_until_it_is_removed(home, address, checksums):
    before = load_retriever(load_settings()).version
    install_corpus(home, address=address, checksums=checksums)
    assert {(row.text, row.categories) for row in installed_examples(home)} == {
        (row.text, row.categories) for row in labelled()
    }
    best = load_retriever(load_settings()).similar([labelled()[0].text])[0][0]
    assert (best.text, best.source, best.publishable) == (labelled()[0].text, UNLICENSED_SOURCE, False)
    assert remove_corpus(home)
    assert load_retriever(load_settings()).version == before
    assert not remove_corpus(home)


def test_a_clone_checked_out_on_windows_installs(home, tmp_path, copy, checksums):
    for name in checksums:
        (copy / name).write_bytes((copy / name).read_bytes().replace(b"\n", b"\r\n"))
    assert len(install_corpus(home, tmp_path / "clone", checksums=checksums)) == len(labelled())


def test_an_altered_or_missing_file_leaves_the_installed_corpus_alone(home, copy, address, checksums):
    installed = install_corpus(home, copy, checksums=checksums)
    (copy / "detection/Gray.jsonl").write_text("<html>Sign in</html>")
    with pytest.raises(LetraChicaError, match=r"Gray\.jsonl .* checksum differs"):
        install_corpus(home, address=address, checksums=checksums)
    with pytest.raises(BadInput, match="checksum differs"):
        install_corpus(home, copy, checksums=checksums)
    (copy / "detection/Gray.jsonl").unlink()
    with pytest.raises(LetraChicaError, match="cannot download"):
        install_corpus(home, address=address, checksums=checksums)
    with pytest.raises(BadInput, match="does not hold the corpus"):
        install_corpus(home, copy, checksums=checksums)
    assert installed_examples(home) == installed


def test_a_damaged_corpus_says_how_to_mend_it(home, copy, checksums):
    install_corpus(home, copy, checksums=checksums)
    path = corpus.corpus_folder(home) / corpus.EXAMPLES_FILE
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(DamagedModel, match="corpus install"):
        installed_examples(home)


def test_the_credit_and_licence_note_come_before_any_download(cli, home):
    with dead_server() as url:
        said = cli("corpus", "install", "--mirror", url, status=1).stderr
    assert said.index("Löffler") < said.index("no licence") < said.index("cannot download")
    assert installed_examples(home) == []


def test_the_real_corpus_has_the_pinned_checksums(cli, shared_data):
    cli("corpus", "install", "--from", shared_data)
    rows = map(json.loads, cli("corpus", "status", "--json").stdout.splitlines())
    assert [row["abusive"] for row in rows if row["source"] == UNLICENSED_SOURCE] == [1028]
