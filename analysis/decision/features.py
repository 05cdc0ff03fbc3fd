"""What the combiner knows of a candidate, as named numbers. A name that it was not fitted with weighs nothing."""

from math import log

from analysis.decision.candidates import Candidate

Features = dict[str, float]

LONGEST_ODDS = 0.01  # scores are clipped this far from 0 and 1, so that no one input decides alone
SHORT_SENTENCE = 8  # words
USUAL_LENGTH = 150  # characters
# Inputs that only adjust the others. They are fitted with a strong pull to zero, since most have few cases.
OFFSETS = ("name:", "reason:", "category:", "trade:")


def features_of(candidate: Candidate) -> Features:
    """Return the candidate's features, from the rules, the lexical detector, the similar examples and the trade."""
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
    features = {f"{'rule' if hit else 'model'}:{name}": value for name, value in shared.items()}
    features |= {f"trade:{trade}:{slug}": 1.0 for trade in sorted(sentence.context.trades)}
    if not hit:
        return features | {f"category:{slug}": 1.0}
    grade = log_odds(hit.breach.confidence)
    return features | {"rule:grade": grade, f"name:{hit.rule}": 1.0, f"reason:{hit.breach.reason}": 1.0}


def log_odds(chance: float) -> float:
    chance = min(max(chance, LONGEST_ODDS), 1 - LONGEST_ODDS)
    return log(chance / (1 - chance))
