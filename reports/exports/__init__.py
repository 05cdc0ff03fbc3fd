"""The archive's tables as files: CSV, JSON Lines, Parquet, XLSX and a dated dataset."""
