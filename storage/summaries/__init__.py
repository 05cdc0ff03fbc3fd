"""Keeping the derived tables up to date, one changed merchant at a time."""
