"""Putting the browser extension in a folder, set to talk to one server."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from domain.errors import BadInput
from domain.merchants import web_address
from letrachica.settings import Settings
from storage import own_files

_IN_WHEEL = Path(__file__).with_name("extension_files")
_IN_CHECKOUT = Path(__file__).parents[2] / "extension"
_SHIPPED_SERVER = "http://127.0.0.1:8000"  # as the manifest and server.js name it
_EVERY_ADDRESS = ("0.0.0.0", "::")


def install_extension(
    settings: Settings, out: Path | None = None, server: str | None = None, *, force: bool = False
) -> tuple[Path, str]:
    """Return the folder and the server's address. By default, `extension` in the home, and where `serve` listens."""
    source = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT
    folder = (out or settings.home / "extension").expanduser().resolve()
    address = _server_address(server or _own_address(settings))
    if folder.is_relative_to(source.resolve()):
        raise BadInput(f"{folder} is the extension's own source; choose another folder")
    if folder.exists() and any(folder.iterdir()) and not _is_a_copy(folder, source):
        raise BadInput(f"{folder} holds other files; choose an empty or a new folder")
    contents = {folder / file.name: file.read_bytes() for file in source.iterdir() if file.is_file()}
    parts = urlsplit(address)
    for name, value in (("manifest.json", f"{parts.scheme}://{parts.netloc}"), ("server.js", address)):
        contents[folder / name] = contents[folder / name].replace(_SHIPPED_SERVER.encode(), value.encode())
    own_files.write_all(settings.home, contents, force=force)
    return folder, f"{address}/"


def _own_address(settings: Settings) -> str:
    host = "127.0.0.1" if settings.host in _EVERY_ADDRESS else settings.host
    # A content security policy cannot name an IPv6 address.
    return f"http://{'localhost' if host == '::1' else host}:{settings.port}"


def _server_address(typed: str) -> str:
    """Validate the server's address, which goes inside a script and a content security policy."""
    if not re.fullmatch(r"https?://[\w.-]+(:[1-9]\d*)?(/[\w./~%-]*)?", typed, re.ASCII):
        raise BadInput(f"{typed!r} is not a server's address; give --server as in {_SHIPPED_SERVER}")
    return web_address(typed).rstrip("/")


def _is_a_copy(folder: Path, source: Path) -> bool:
    try:
        keys = [json.loads((each / "manifest.json").read_bytes())["key"] for each in (folder, source)]
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return bool(keys[0] == keys[1])
