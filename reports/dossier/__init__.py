"""The case against one merchant, in one file: a report, two letters, and the raw pages with their hashes."""
