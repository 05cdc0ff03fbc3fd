"""Taking a merchant's past from a web archive."""
