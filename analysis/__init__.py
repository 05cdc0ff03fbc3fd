"""Clause comparison, retrieval, classifiers, statute rules and their evaluation."""
