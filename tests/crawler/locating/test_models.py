import subprocess
import sys

import pytest
from sklearn.feature_extraction.text import HashingVectorizer

from crawler.locating.address_model import load_address_model, train_address_model
from crawler.locating.addresses import site
from crawler.locating.datasets import Dataset, LabelledPage
from crawler.locating.evaluation import NETWORK, REGRESSION, evaluate, held_out
from domain.errors import BadInput, DamagedModel
from tests.crawler.locating.pages import home


def test_the_address_model_learns_a_platforms_page_number_and_survives_saving(tmp_path):
    urls = [f"https://tienda{n}.example/ver.php?hoja={page}" for n in range(20) for page in (3, 8)]
    model = train_address_model(urls, [url.endswith("3") for url in urls])
    model.save(tmp_path / "model.json")
    assert load_address_model(tmp_path / "model.json") == model
    assert (
        model.chance("https://otra.example/ver.php?hoja=3") > 0.5 > model.chance("https://otra.example/ver.php?hoja=8")
    )
    assert "hoja" not in (tmp_path / "model.json").read_text()


def test_the_shipped_model_answers_without_a_learning_library():
    script = (
        "import sys; from crawler.locating import is_terms_link;"
        "print(is_terms_link('https://laden.example/shop_content.php?coID=3'), {'sklearn', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "True set()"


@pytest.mark.parametrize("content", ["", "[]", '{"bias": 0, "weights": {"a": 1}}'])
def test_a_damaged_model_is_named(tmp_path, content):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(DamagedModel, match=r"model\.json"):
        load_address_model(tmp_path / "model.json")


def test_no_site_is_on_both_sides_and_answers_keep_their_rows():
    urls = [f"https://{name}.tienda{n}.example/" for name in ("www", "ayuda") for n in range(12)]

    def predict(known, unseen):
        assert not {site(urls[n]) for n in known} & {site(urls[n]) for n in unseen}
        return ["www" in urls[n] for n in unseen]

    assert held_out(urls, predict) == [True] * 12 + [False] * 12
    with pytest.raises(BadInput, match="5 sites"):
        held_out(urls[:3], predict)


@pytest.fixture
def pages():
    texts = {True: "El comprador acepta este contrato y sus obligaciones. ", False: "Vendemos quesos frescos del sur. "}
    rows = [
        LabelledPage(home(main=f"<p>{text * 12}</p>", url=f"https://tienda{n}.example/{is_terms}"), is_terms)
        for n in range(6)
        for is_terms, text in texts.items()
    ]
    return Dataset((), tuple(rows), ())


def test_both_content_approaches_learn(pages):
    results = evaluate(pages, lambda texts: HashingVectorizer(n_features=64).transform(texts).toarray())
    assert [result.f1 for result in results if result.approach in (REGRESSION, NETWORK)] == [1, 1]


def test_without_an_encoder_the_network_is_not_run(pages):
    (network,) = [result for result in evaluate(pages, None) if result.approach == NETWORK]
    assert network.f1 is None
    assert network.method.startswith("not run")
