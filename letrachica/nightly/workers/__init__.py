"""Sharing a night among machines, through a queue in PostgreSQL."""
