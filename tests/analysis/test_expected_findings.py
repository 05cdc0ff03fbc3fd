"""Findings may change only with the analyzer's version, or archives would keep the old ones for ever.

After a change, `python -m tests.analysis.test_expected_findings` records the new ones.
"""

import json
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from analysis.examples import builtin_examples
from domain.documents import Clause
from letrachica.models.analyzers import load_analyzer
from letrachica.settings import Settings

RECORDED = Path(__file__).with_name("expected_findings.json")
MARGIN = 0.03  # int8 sums differ a little between processors, so a confidence this near a cut is not compared
RAISE = "findings changed under the same version: raise METHOD in analysis/analyzer.py, or the rules' REVISION"


def present(home):
    analyzer = load_analyzer(Settings(home=home))
    texts = [row.text for row in (*builtin_examples("es")[::60], *builtin_examples("en")[::15])]
    verdicts = analyzer.analyze([Clause(text) for text in texts], as_of=date(2026, 1, 1), language="und", loose=True)
    findings, cuts = {}, (analyzer.combiner.possible_at, analyzer.combiner.likely_at)
    for text, verdict in zip(texts, verdicts, strict=True):
        confidences = [verdict.score, *(finding.confidence for finding in verdict.findings)]
        if all(abs(confidence - cut) > MARGIN for confidence in confidences for cut in cuts):
            said = (
                f"{f.category} {f.tier} {f.source} {crc32((f.article + f.evidence).encode()):x}"
                for f in verdict.findings
            )
            findings[f"{crc32(text.encode()):08x}"] = "; ".join(sorted(said))
    return {"version": analyzer.version, "findings": findings}


def differences(old, new):
    shared = old["findings"].keys() & new["findings"].keys()
    return {
        key: (old["findings"][key], new["findings"][key])
        for key in shared
        if old["findings"][key] != new["findings"][key]
    }


def test_the_recorded_version_gives_the_recorded_findings(home):
    recorded, now = json.loads(RECORDED.read_bytes()), present(home)
    assert now["version"] == recorded["version"], f"the analyzer has a new version: run `python -m {__name__}`"
    assert not differences(recorded, now), RAISE
    assert sum(map(bool, now["findings"].values())) > 20


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        old, new = json.loads(RECORDED.read_bytes()), present(Path(scratch))
    if old["version"] == new["version"] and differences(old, new):
        raise SystemExit(RAISE)
    RECORDED.write_text(json.dumps(new, indent=0) + "\n", "utf-8")
