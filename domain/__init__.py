"""Plain types, the taxonomy and text normalisation, shared by every other package."""
