"""Measure each system on labelled clauses, beside the published figures."""
