"""The static site: the same pages as files, of which only those that changed are written."""
