"""What an advocate takes out of the archive: dossiers, and checking them."""
