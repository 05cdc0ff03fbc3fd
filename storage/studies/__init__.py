"""Studies: a sample of merchants as they stood on a day, frozen under an id that can be cited."""
