"""The one path from a capture to a version, whatever its source.

`loading` gathers what is stored, `deciding` is the pure rule, and `recording` applies it. `work` keeps every parse
and comparison under a time limit and outside the write transaction. `visits` (a night), `timeline` (an import) and
`reextraction` feed it captures, and `retracting` takes versions out again.
"""
