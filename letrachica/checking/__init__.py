"""Checking terms that are not in the archive: for a visitor of the web app, from the extension, or on a live site."""
