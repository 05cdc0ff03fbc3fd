"""Train a detector from labelled clauses."""

from analysis.training.rows import train_detector

__all__ = ["train_detector"]
