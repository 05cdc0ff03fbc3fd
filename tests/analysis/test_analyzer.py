from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.analyzer import Analyzer
from analysis.classifiers import Label
from domain.documents import Clause
from domain.findings import Tier, VerdictStatus
from letrachica.models.analyzers import load_analyzer
from letrachica.settings import Settings
from tests.detector.clauses import FAIR, NEW_FORUM

ABUSIVE = "Bazar Queltehue no será responsable por ningún daño o perjuicio, cualquiera sea su causa."
ENGLISH = (
    "We may suspend or terminate your account at any time, for any reason and without notice, "
    "at our sole discretion, and you will lose access to it."
)
PORTUGUESE = (
    "A loja não se responsabiliza por qualquer dano que você possa sofrer com o uso dos produtos, "
    "e pode alterar os termos ao seu critério em qualquer momento."
)
TURKISH = "Şirket hiçbir zarardan sorumlu değildir ve sözleşmeyi dilediği zaman değiştirebilir. " * 3


@pytest.fixture(scope="module")
def analyzer(tmp_path_factory):
    return load_analyzer(Settings(home=tmp_path_factory.mktemp("home")), rules=False)


class Answering:
    version = "fixed"

    def __init__(self, answer):
        self.answer = answer

    def classify(self, cases):
        return [self.answer] * len(cases)


def with_classifier(analyzer, answer, **more):
    return Analyzer({"es": replace(analyzer.models["es"], classifier=Answering(answer), **more)}, rules=False)


def test_a_finding_explains_itself(analyzer):
    [verdict] = analyzer.judge([ABUSIVE])
    finding = verdict.findings[0]
    assert (finding.category, finding.tier, finding.evidence) == ("liability-limit", Tier.LIKELY, ABUSIVE)
    assert 0.5 < finding.confidence <= verdict.score <= 1
    assert "16" in finding.article and finding.rationale
    assert any("responsable" in trigger for trigger in finding.triggers)
    assert finding.similar and all("liability-limit" in example.categories for example in finding.similar)


def test_fair_clauses_are_left_alone(analyzer):
    texts = [*FAIR, "Limitación de responsabilidad", "", "§ 12."]
    assert [(each.status, each.findings) for each in analyzer.judge(texts)] == [(VerdictStatus.ANALYSED, ())] * 7


def test_a_long_harmless_paragraph_does_not_hide_a_sentence(analyzer):
    [verdict] = analyzer.judge([" ".join([*FAIR * 5, ABUSIVE, *FAIR * 5])])
    assert verdict.score == analyzer.judge([ABUSIVE])[0].score
    assert [(finding.category, finding.evidence) for finding in verdict.findings] == [("liability-limit", ABUSIVE)]


def test_two_faults_each_quote_their_own_sentence(analyzer):
    [verdict] = analyzer.judge([f"{ABUSIVE} {FAIR[0]} {NEW_FORUM}"])
    evidence = {finding.category: finding.evidence for finding in verdict.findings}
    assert (evidence["liability-limit"], evidence["forum-choice"]) == (ABUSIVE, NEW_FORUM)


def test_a_verdict_depends_on_its_text_alone(analyzer):
    texts = [ABUSIVE, *FAIR, NEW_FORUM, ENGLISH, ABUSIVE]
    assert analyzer.judge(texts) == [analyzer.judge([text])[0] for text in texts]
    assert analyzer.analyze([]) == []


@settings(max_examples=40)
@given(st.text(max_size=60))
def test_assume_abusive_always_names_a_category_and_quotes_verbatim(analyzer, text):
    [verdict] = analyzer.analyze([Clause(text[:39])], assume_abusive=True)
    assert verdict.findings
    assert all(part in text for finding in verdict.findings for part in (finding.evidence, *finding.triggers))


def test_english_goes_to_the_english_model_even_inside_spanish_terms(analyzer):
    [alone] = analyzer.analyze([Clause(ENGLISH)])
    assert alone.findings[0].category == "unilateral-termination"
    assert analyzer.judge([ENGLISH], language="es") == [alone]


@pytest.mark.parametrize("text", [PORTUGUESE, TURKISH, "本公司对任何损失概不负责。"])
def test_other_languages_are_never_clean(analyzer, text):
    assert analyzer.analyze([Clause(text)])[0].status is VerdictStatus.UNSUPPORTED_LANGUAGE


def test_a_few_words_of_no_clear_language_are_read_as_spanish(analyzer):
    assert analyzer.judge(["Despacho gratis."], language="und")[0].status is VerdictStatus.ANALYSED


def test_the_rules_add_findings_by_the_law_of_the_day(analyzer):
    ruled = Analyzer(analyzer.models)
    clause = Clause("La garantía legal por fallas del producto dura 3 meses desde su recepción.")
    [now], [before] = (ruled.analyze([clause], as_of=day) for day in (date(2024, 1, 1), date(2020, 1, 1)))
    assert now.findings[0].source.startswith("rule:")
    assert not before.abusive
    assert ruled.version != analyzer.version


def test_the_rules_cannot_take_away_the_category_that_was_asked_for(analyzer):
    [verdict] = Analyzer(analyzer.models).analyze([Clause(FAIR[0])], assume_abusive=True)
    assert [finding.tier for finding in verdict.findings] == [Tier.POSSIBLE]


def test_a_classifier_that_does_not_answer_leaves_the_clause_pending(analyzer):
    silent = with_classifier(analyzer, None)
    assert [each.status for each in silent.judge([ABUSIVE, FAIR[0]])] == [VerdictStatus.PENDING, VerdictStatus.ANALYSED]
    assert silent.version != analyzer.version


def test_a_classifier_may_clear_a_clause(analyzer):
    assert not with_classifier(analyzer, []).judge([ABUSIVE])[0].abusive


def test_an_ungated_classifier_sees_every_clause(analyzer):
    [verdict] = with_classifier(analyzer, [Label("bad-faith", 0.7, "de lunes")], gated=False).judge(FAIR[:1])
    assert verdict.score == 0.7
    assert [(finding.confidence, finding.evidence) for finding in verdict.findings] == [(0.7, "de lunes")]
