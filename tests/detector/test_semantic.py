import math
from dataclasses import replace

import numpy as np
import pytest

from detector.encoder import Encoder
from detector.files import attach_encoder, load_detector, save_detector
from detector.fitting import fit_detector
from domain.errors import BadInput, MissingDependency
from tests.detector.clauses import FAIR, NEW_FAIR, NEW_FORUM, NEW_LIABILITY, ROWS
from tests.support.models import ENCODER, cached_model, need_semantic

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def encoder(cache):
    """Named by its folder, as on a machine with no network."""
    return Encoder(str(cached_model(ENCODER)), cache)


def test_a_text_is_embedded_once(encoder, cache):
    first = encoder.encode([NEW_FAIR, NEW_FORUM, f" {NEW_FAIR}\n"])
    assert np.allclose(np.linalg.norm(first, axis=1), 1, atol=1e-3)
    assert np.array_equal(first[0], first[2])
    later = Encoder(encoder.name, cache)
    assert np.array_equal(later.encode([NEW_FORUM]), first[1:2])
    assert later.computed == 0


def test_a_damaged_cache_costs_only_time(encoder, cache):
    before = encoder.encode([NEW_FAIR])
    [file] = cache.glob("embeddings-*.db")
    file.write_bytes(b"not a database" * 100)
    assert np.allclose(encoder.encode([NEW_FAIR]), before, atol=1e-3)
    computed = encoder.computed
    encoder.encode([NEW_FAIR])
    assert encoder.computed == computed


def test_an_encoder_that_cannot_be_loaded_is_named(tmp_path):
    need_semantic()
    with pytest.raises(MissingDependency, match="cannot load the sentence encoder"):
        Encoder(str(tmp_path)).encode(["hola"])


def test_the_end_of_a_long_text_is_read(encoder):
    start = " ".join(FAIR * 5)
    one, other = encoder.encode([f"{start} {NEW_FORUM}", f"{start} {NEW_LIABILITY}"])
    forum, liability = encoder.encode([NEW_FORUM, NEW_LIABILITY])
    assert one @ forum > other @ forum and other @ liability > one @ liability


def test_the_encoder_is_spent_only_near_the_threshold(encoder):
    detector = fit_detector(ROWS, ("es",), encoder=encoder)
    plain, computed = ["Somos una tienda de Valdivia."], encoder.computed
    assert detector.detect(plain) == replace(detector, encoder=None).detect(plain)
    assert encoder.computed == computed
    assert replace(detector, doubt=math.inf).detect(plain) != detector.detect(plain)
    assert encoder.computed == computed + 1


def test_a_semantic_model_survives_saving_and_works_without_its_encoder(encoder, tmp_path):
    trained = fit_detector(ROWS, ("es",), encoder=encoder)
    save_detector(trained, tmp_path)
    texts = [NEW_LIABILITY, NEW_FORUM, FAIR[0]]
    loaded = attach_encoder(load_detector(tmp_path, semantic=True), encoder)
    assert loaded.detect(texts, name_all=True, embed_all=True) == trained.detect(texts, name_all=True, embed_all=True)
    for detector in (loaded, load_detector(tmp_path)):
        assert [seen.flagged for seen in detector.detect(texts)] == [True, True, False]


def test_another_encoder_is_refused(encoder):
    detector = fit_detector(ROWS, ("es",), encoder=encoder)
    other = replace(detector.semantic, encoder="other/model", probe=detector.semantic.probe[::-1])
    with pytest.raises(BadInput, match="trained with the encoder 'other/model'"):
        attach_encoder(replace(detector, semantic=other), encoder)
