"""Alembic migrations, named `NNNN_subject.py` in `versions`."""
