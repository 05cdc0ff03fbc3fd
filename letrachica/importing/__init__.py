"""Bringing in history from elsewhere. Importing the same thing twice changes nothing."""

from letrachica.importing.captures import import_warc
from letrachica.importing.dataset import import_dataset
from letrachica.importing.declarations import import_declarations
from letrachica.importing.job import ImportReport
from letrachica.importing.local_file import import_file, import_table
from letrachica.importing.repository import import_repository

__all__ = [
    "ImportReport",
    "import_dataset",
    "import_declarations",
    "import_file",
    "import_repository",
    "import_table",
    "import_warc",
]
