"""No regular expression of ours backtracks badly on a text made from its own pieces."""

import ast
import gc
import importlib
import random
import re
import signal
from contextlib import suppress
from functools import cache
from pathlib import Path
from re import _parser
from types import FunctionType, ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a CPU timer")

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("domain", "crawler", "detector", "analysis", "storage", "reports", "letrachica")
LENGTH = 2000  # the longest clause
SECONDS = 0.5  # of CPU; a quadratic pattern takes a tenth of this, and a cubic one far more
TRIES = 8  # texts for each pattern; raise it for a deeper search
ALPHABET = "aed1 0.,:-/<>=\"'@#\nAé_(&"
CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w", "NOT_DIGIT": r"\D", "NOT_SPACE": r"\S", "NOT_WORD": r"\W"}


@cache
def patterns():
    """Those written in a call, and those that our modules hold, however they were put together."""
    found = {}
    for file in sorted(file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        name, source = ".".join(file.relative_to(ROOT).with_suffix("").parts), file.read_text("utf-8")
        if "re." not in source and "compile" not in source and "statute" not in name:
            continue
        with suppress(ImportError):  # an extra that is not installed
            for variable, value in vars(importlib.import_module(name.removesuffix(".__init__"))).items():
                for pattern in () if variable.startswith("__") else held_by(value, set()):
                    found.setdefault(pattern, f"{name}.{variable}")
        for call in ast.walk(ast.parse(source)):
            match call:
                case ast.Call(ast.Attribute(ast.Name("re"), function), [ast.Constant(text), *_]):
                    if function not in ("compile", "escape"):
                        found.setdefault(re.compile(text), f"{name}:{call.lineno}")
    return found


def held_by(value, seen):
    if isinstance(value, re.Pattern):
        yield value
    elif id(value) not in seen and not isinstance(value, type | ModuleType | FunctionType):
        seen.add(id(value))
        is_ours = type(value).__module__.partition(".")[0] in PACKAGES
        if is_ours or isinstance(value, tuple | list | dict | frozenset | set):
            for part in gc.get_referents(value):
                yield from held_by(part, seen)


def pieces(tree, chance):
    """Yield a text that the parsed pattern would about match, in pieces."""
    for operation, value in tree:
        match str(operation):
            case "LITERAL":
                yield chr(value)
            case "ANY" | "NOT_LITERAL":
                yield chance.choice(ALPHABET)
            case "IN":
                yield member(value, chance)
            case "BRANCH":
                yield from pieces(chance.choice(value[1]), chance)
            case "SUBPATTERN" | "ATOMIC_GROUP":
                yield from pieces(value[-1] if isinstance(value, tuple) else value, chance)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, body = value
                for _ in range(min(most, least + chance.randint(0, 2), 20)):
                    yield "".join(pieces(body, chance))


def member(items, chance):
    if str(items[0][0]) == "NEGATE":
        return chance.choice(ALPHABET)
    kind, value = chance.choice(items)
    if str(kind) == "CATEGORY":
        return chance.choice(re.findall(CATEGORIES[str(value).removeprefix("CATEGORY_")], ALPHABET))
    return chr(value if str(kind) == "LITERAL" else chance.randint(*value))


def hard_text(tree, chance):
    """The start of a match, a stretch of it repeated, and an end that fails."""
    parts = list(pieces(tree, chance)) or [" "]
    start = chance.randrange(len(parts))
    stretch = "".join(parts[start : start + chance.choice((1, 1, 2, len(parts)))]) or " "
    return ("".join(parts[:start]) + stretch * LENGTH)[:LENGTH] + chance.choice(("\0", " x 1.", "!"))


def slow_text(pattern, chance, tries):
    tree = _parser.parse(pattern.pattern, pattern.flags)
    for _ in range(tries):
        text = hard_text(tree, chance)
        # The timer counts other threads too, and a busy machine is slower. Backtracking outlasts any margin.
        if all(runs_out(pattern, text, SECONDS * margin) for margin in (1, 4)):
            return text
    return None


def runs_out(pattern, text, seconds):
    def stop(*_):
        raise TimeoutError

    subject = text.encode() if isinstance(pattern.pattern, bytes) else text
    previous = signal.signal(signal.SIGVTALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        pattern.search(subject)
        pattern.fullmatch(subject)
    except TimeoutError:
        return True
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    return False


@pytest.mark.parametrize("bad", [r"(?:ab\w+,?){0,14}\d{4}", r"\s*,?\s*;?\s*x"])
def test_the_search_finds_a_pattern_that_backtracks(bad):
    assert slow_text(re.compile(bad), random.Random(0), 200)


@settings(max_examples=1, deadline=None, derandomize=True, phases=["generate"])
@given(seed=st.integers())
def test_no_pattern_backtracks(seed):
    assert len(patterns()) > 200
    slow = {name: slow_text(pattern, random.Random(seed), TRIES) for pattern, name in patterns().items()}
    assert {name: text[:60] for name, text in slow.items() if text} == {}
