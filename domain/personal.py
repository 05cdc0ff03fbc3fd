"""Taking what identifies a person out of the address of a page that they saved."""

import re
from urllib.parse import unquote, urlsplit, urlunsplit

# The parameters by which shop platforms and site builders name a page. Any other may be a session's.
_NAMES_A_PAGE = re.compile(
    r"(?:id|p|page|pagina|page_id|id_cms|information_id|itemid|[cfp]d?id|route|controller|option|view|seccion|section"
    r"|lang|id_lang|locale)=(?:\d{1,7}|[a-z][a-z_/-]{0,40})",
    re.I,
)


def public_address(url: str) -> str:
    """Keep of an address only what names the page."""
    parts = urlsplit(url)
    folders = (folder.partition(";")[0] for folder in parts.path.split("/"))
    path = "/".join(folder for folder in folders if "@" not in unquote(folder)[1:])
    query = "&".join(pair for pair in parts.query.split("&") if _NAMES_A_PAGE.fullmatch(unquote(pair)))
    return urlunsplit(parts._replace(path=path, query=query, fragment=""))
