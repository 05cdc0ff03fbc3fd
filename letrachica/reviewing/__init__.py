"""Reviewing findings: the queue, decisions, reviewers and coded samples."""
