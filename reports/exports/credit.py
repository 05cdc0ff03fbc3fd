"""The dataset's licence note and citation file."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from domain.discovery import CREDITS
from domain.errors import BadInput

NOTE = """# Licence note

- **The merchants' texts** belong to their authors. They are reproduced for research, criticism and review, and nothing
  here licenses them for any other use.
- **Versions whose `source` is `open-terms-archive`** come from Open Terms Archive's contributors, under the Open
  Database License 1.0 (https://opendatacommons.org/licenses/odbl/1-0/). If you publish a database made from them,
  credit Open Terms Archive and keep that licence.
{sources}- **The rest** (dates, changes, findings, decisions and grades) is the work of {author}. {licence}

To cite the dataset, see `CITATION.cff`. To cite one text, give its `version`.
"""


@dataclass(frozen=True, slots=True)
class Credit:
    author: str | None = None
    licence: str | None = None  # an SPDX id
    url: str | None = None

    def __post_init__(self) -> None:
        if self.licence and not re.fullmatch(r"[\w.+-]+", self.licence):
            raise BadInput(f"the licence is {self.licence!r}; give its SPDX id, such as CC-BY-4.0")

    def note(self, sources: Collection[str] = ()) -> str:
        """Return the licence note. `sources` are the site lists that the merchants came from."""
        licence = "They named no licence, so ask them before you republish it."
        if self.licence:
            licence = f"It is under {self.licence} (https://spdx.org/licenses/{self.licence}.html)."
        lists = "".join(
            f"- **Merchants whose `listed_by` or `ranked_by` is `{name}`** come from {credit}\n"
            for name, credit in CREDITS.items()
            if name in sources
        )
        return NOTE.format(sources=lists, author=self.author or "the operators of this archive", licence=licence)

    def citation(self, day: date, archive_id: str) -> str:
        """Return the text of CITATION.cff.

        Values are written as JSON, which is valid YAML, so no name needs more quoting.
        """
        fields = {
            "cff-version": "1.2.0",
            "message": "If you use this dataset, please cite it as below.",
            "type": "dataset",
            "title": "Letra Chica: terms of service of Chilean merchants",
            "authors": [{"name": self.author or f"Operators of the Letra Chica archive {self.url or archive_id}"}],
            "version": str(day),
            "date-released": str(day),
            "identifiers": [{"type": "other", "value": f"urn:uuid:{archive_id}", "description": "The archive."}],
            "url": self.url,
            "license": self.licence,
        }
        return "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items() if value)
