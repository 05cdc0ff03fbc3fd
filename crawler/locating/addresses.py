"""Addresses as words, and as things to fetch."""

import re
from urllib.parse import SplitResult, parse_qs, unquote, urljoin, urlsplit

from domain.text import fold

LONGEST_ADDRESS = 2000  # characters; longer ones carry data, and servers refuse them
MOST_STEPS = 12  # of a path, counted from its end; the deepest shop platforms use about ten
LONGEST_STEP = 150  # characters; a document is named at the start
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[a-z]+|[0-9]+")
_SESSION = re.compile(r";jsessionid=[^/?#]*", re.I)
# Parameters that track, search, share or say where to go next: they mention a page without being it.
_BESIDE_THE_POINT = re.compile(
    r"utm_|.*(sid|sessid|token|clid|url)$|redirect|return|link"
    r"|(ref|source|from|next|q|s|search|u|text|subject|body|description)$",
    re.I,
)
_BARE_HOST = re.compile(r"(?![^/?#]*\.(?:s?html?|php|aspx?|jsp|pdf|docx?)\b)[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")
_SHARED_SUFFIX = re.compile(r"(?:^|\.)([^.]+\.(?:(?:com?|org|net|gob|gov|edu|ac|ltd)\.[a-z]{2}|[^.]+))$")
_SIGNATURE = re.compile(r"(?:^|&)(?:[\w-]*(?:signature|token|expires)|sig|hmac|exp|hdnts|md5)=", re.I)
_GOOGLE_FILE = re.compile(r"/(file|document)/(?:u/\d+/)?d/([\w-]{10,})")


def words(text: str) -> str:
    """Return the words in lower case, without accents or punctuation, and with "&" as "and"."""
    folded = text.lower() if text.isascii() else fold(text).replace("ß", "ss")
    return " ".join(_WORD.findall(folded.replace("&", " and ")))


def split(url: str) -> SplitResult:
    """The parts of an address, which may lack its scheme. A malformed one has no parts."""
    url = url.strip()[:LONGEST_ADDRESS]
    try:
        return urlsplit(f"//{url}" if _BARE_HOST.match(url) else url)
    except ValueError:
        return urlsplit("")


def host(url: str) -> str:
    return split(url).hostname or ""


def site(url: str) -> str:
    """Return the approximate registered domain, to tell a business's own hosts from other people's."""
    name = host(url)
    return found[1] if not name.replace(".", "").isdigit() and (found := _SHARED_SUFFIX.search(name)) else name


def listed_folder(home_url: str) -> str:
    """Return the folder that a merchant's pages lie under, such as "/cl/"; for most, "/"."""
    return re.sub(r"/(?:[^/]+\.\w{3,4}|home|inicio)?/?$", "", split(home_url).path) + "/"


def is_signed(url: str) -> bool:
    """Whether an address carries a signature, and so may expire while its file stays."""
    return _SIGNATURE.search(split(url).query) is not None


def path_labels(url: str) -> list[str]:
    """The words of each step of the path, outermost first."""
    return _labels(_SESSION.sub("", split(url).path))


def query_labels(url: str) -> list[str]:
    """The words of each value that may select a page, in the query and in the fragment."""
    parts = split(url)
    pairs = (pair.partition("=") for pair in parts.query.split("&"))
    values = [value or name for name, _, value in pairs if not _BESIDE_THE_POINT.match(name)]
    return _labels("/".join([*values, "" if "=" in parts.fragment else parts.fragment]))


def absolute(base: str, href: str) -> str | None:
    """Return the absolute HTTP address of a link, or None. A fragment is kept only if it is a script's route."""
    try:
        url = urljoin(base, with_forward_slashes(re.sub(r"[\t\r\n]", "", href.strip())))
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname or len(url) > LONGEST_ADDRESS:
        return None
    return url if parts.fragment.startswith(("/", "!/")) else url.partition("#")[0]


def with_forward_slashes(address: str) -> str:
    """Replace backslashes before the query with slashes, as browsers do."""
    return re.sub(r"^[^?#]*", lambda path: path[0].replace("\\", "/"), address) if "\\" in address else address


def download_address(url: str) -> str:
    """Return the direct address of a file shown in Google Drive, Google Docs or Dropbox."""
    parts = split(url)
    if parts.hostname in ("drive.google.com", "docs.google.com"):
        found = _GOOGLE_FILE.match(parts.path)
        if found and found[1] == "document":
            return f"https://docs.google.com/document/d/{found[2]}/export?format=html"
        file = found[2] if found else parse_qs(parts.query).get("id", [""])[0]
        if re.fullmatch(r"[\w-]+", file):
            return f"https://drive.google.com/uc?export=download&id={file}"
    if parts.hostname in ("dropbox.com", "www.dropbox.com"):
        return parts._replace(query=re.sub(r"\bdl=0", "dl=1", parts.query)).geturl()
    return url


def _labels(path: str) -> list[str]:
    decoded = unquote(path)
    if "\ufffd" in decoded:
        decoded = unquote(path, "latin-1")
    return [
        label
        for step in decoded.split("/")[-MOST_STEPS:]
        if (label := words(_CAMEL_CASE.sub(" ", step[:LONGEST_STEP])))
    ]
