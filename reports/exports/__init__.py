"""The archive's tables as files: CSV, JSON Lines, Parquet and a dated dataset."""
