"""E-mail addresses that pages hide from harvesters. They are wording: a new address is a change."""

import base64
import html
import re

_JOOMLA_ADDRESS = re.compile(r"\baddy(?!_text)\w* = ([^\n]*?');")
_QUOTED = re.compile(r"'([^']*)'")
_JOOMLA_ELEMENT = re.compile(r'\btext="([\w+/=]+)"')


def from_cloudflare(code: str) -> str:
    """Decode an address. The first byte is a key, which changes on every fetch."""
    try:
        key, *hidden = bytes.fromhex(code)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in hidden).decode(errors="replace")


def from_joomla_script(script: str) -> str:
    return html.unescape("".join(_QUOTED.findall("".join(_JOOMLA_ADDRESS.findall(script)))))


def from_joomla_element(tag: str) -> str:
    found = _JOOMLA_ELEMENT.search(tag)
    try:
        return base64.b64decode(found[1]).decode(errors="replace") if found else ""
    except ValueError:
        return ""


_JOOMLA = re.compile(
    r'<span id="cloak\w+">[^<]*</span>\s*<script[^>]*>(.{1,3000}?)</script>'
    r"|(<joomla-hidden-mail[^>]{0,1000}>)[^<]*</joomla-hidden-mail>",
    re.S,
)


def reveal_joomla(markup: str) -> str:
    if 'id="cloak' not in markup and "<joomla-hidden-mail" not in markup:
        return markup
    return _JOOMLA.sub(
        lambda found: html.escape(from_joomla_script(found[1]) if found[1] else from_joomla_element(found[2])), markup
    )
