"""Checking a text that a visitor brings: the page, the API route and their limits. Nothing submitted is stored."""
