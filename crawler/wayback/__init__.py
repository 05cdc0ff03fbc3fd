"""Reading a Wayback-compatible web archive: its index, its captures and its limits."""
