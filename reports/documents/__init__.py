"""Reports in one file, as HTML or PDF: of a company, or of a text that is not in the archive."""
