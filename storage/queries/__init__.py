"""The questions that people ask of the archive. Each function feeds a page, its JSON, a command and the Python API."""
