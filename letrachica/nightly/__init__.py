"""The steps of a night, which meet only in the archive."""
