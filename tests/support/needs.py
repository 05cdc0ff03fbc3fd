"""A test that needs something from outside skips without it, except in CI, where it fails."""

import os

import pytest


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
