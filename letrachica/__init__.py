"""Letra Chica, the watchdog of Chile's fine print. The names in `letrachica.api` are its public Python API."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from letrachica.api import *  # noqa: F403

_PRIVATE_PACKAGES = ("analysis", "crawler", "detector", "domain", "reports", "storage")


def _refuse_shadowed_packages() -> None:
    installed = Path(__file__).resolve().parent.parent
    for name in _PRIVATE_PACKAGES:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != installed / name:
            raise ImportError(
                f"{spec.origin} hides Letra Chica's own package {name!r}: rename it, or work from another folder"
            )


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts fast.
    is_submodule = not name.startswith("__") and find_spec(f"{__name__}.{name}")
    if name == "__all__" or not (is_submodule or name.startswith("_")):
        api = import_module(f"{__name__}.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))


_refuse_shadowed_packages()
