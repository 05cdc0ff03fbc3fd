"""What the combiner knows of a candidate, as named numbers. A name that it was not fitted with weighs nothing."""

from math import log

from analysis.decision.candidates import Candidate
from detector.reader import Opinion

Features = dict[str, float]

LONGEST_ODDS = 0.01  # scores are clipped this far from 0 and 1, so that no one input decides alone
SHORT_SENTENCE = 8  # words
USUAL_LENGTH = 150  # characters
# Inputs that only adjust the others. They are fitted with a strong pull to zero, since most have few cases.
OFFSETS = ("name:", "reason:", "category:", "trade:")


def first_features(candidate: Candidate) -> Features:
    """From the rules, the lexical detector, the similar examples and the trade."""
    sentence, slug, hit, case = candidate.sentence, candidate.category, candidate.hit, candidate.case
    total = sum(example.similarity for example in case.similar) or 1.0
    shared = {
        "base": 1.0,
        "lexical": log_odds(case.score),
        "lexical-category": log_odds(case.chances.get(slug, 0.0)),
        "vote": sum(example.similarity for example in case.similar if example.categories) / total,
        "vote-category": sum(example.similarity for example in case.similar if slug in example.categories) / total,
        "near-miss": float(any(other != slug for other in sentence.reading.cleared)),  # of another category
        "other-hit": float(any(other is not hit for other in sentence.reading.hits)),
        "list-item": float(bool(sentence.lead_in)),
        "inline-item": float(sentence.reading.passage.inline),
        "short": float(len(sentence.text.split()) < SHORT_SENTENCE),
        "length": log(len(sentence.text) / USUAL_LENGTH),
        "closest": max((example.similarity for example in case.similar), default=0.0),
    }
    features = {f"{_source(candidate)}:{name}": value for name, value in shared.items()}
    features |= {f"trade:{trade}:{slug}": 1.0 for trade in sorted(sentence.context.trades)}
    if not hit:
        return features | {f"category:{slug}": 1.0}
    grade = log_odds(hit.breach.confidence)
    return features | {"rule:grade": grade, f"name:{hit.rule}": 1.0, f"reason:{hit.breach.reason}": 1.0}


def second_features(candidate: Candidate, first: float, opinion: Opinion) -> Features:
    """From the first stage's log-odds and the reader's."""
    named = opinion.categories.get(candidate.category, 0.0)
    shared = {"base": 1.0, "first": first, "reader": opinion.abusive, "reader-category": named}
    return {f"{_source(candidate)}:{name}": value for name, value in shared.items()}


def log_odds(chance: float) -> float:
    chance = min(max(chance, LONGEST_ODDS), 1 - LONGEST_ODDS)
    return log(chance / (1 - chance))


def _source(candidate: Candidate) -> str:
    return "rule" if candidate.hit else "model"
