"""What leaves the archive: the static site, the web app and exports."""
