"""One visit to one merchant: find its documents, read them, and confirm any change."""
