"""Checking a dossier, with no archive and no settings."""

from pathlib import Path

from domain.errors import BadInput
from reports.dossier.checking import DossierCheck, check_dossier


def verify_dossier(file: Path) -> DossierCheck:
    if not file.is_file():
        raise BadInput(f"cannot read {file}: {'it is a folder' if file.is_dir() else 'no such file'}")
    return check_dossier(file)
