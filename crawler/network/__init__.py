"""Polite, guarded HTTP: the address rule, robots.txt, throttling and limits."""
