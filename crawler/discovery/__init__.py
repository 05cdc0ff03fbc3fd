"""Finding Chile's online sellers: the lists that name sites, and the decision about each."""
