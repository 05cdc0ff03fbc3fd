"""Whom we watch: merchant lists, and edits to merchants."""
