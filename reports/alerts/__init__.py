"""Telling people what changed: Atom feeds and the nightly digest."""
