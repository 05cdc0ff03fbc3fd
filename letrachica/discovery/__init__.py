"""`discover`: from lists of sites to watched merchants."""
