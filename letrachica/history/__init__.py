"""The one path from a capture to a version, whatever its source."""
