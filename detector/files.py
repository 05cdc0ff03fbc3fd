"""A model folder: a JSON manifest and arrays of numbers. No pickle, and nothing of the training rows."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detector.calibration import Calibration
from detector.encoder import Encoder
from detector.features import Vocabulary
from detector.heads import Heads
from detector.lexicon import Lexicon
from detector.model import Detector, Semantic, probe
from domain.errors import BadInput, DamagedModel

SHIPPED = Path(__file__).parent / "shipped"  # a folder for each language
MANIFEST = "letrachica-model.json"
LEXICAL = "lexical.npz"
SEMANTIC = "semantic.npz"
FORMAT = 1  # raise it when the features or the heads change their meaning
PROBE_TOLERANCE = 0.01  # one encoder differs by rounding from machine to machine; another differs by ten times this


def save_detector(detector: Detector, folder: Path) -> None:
    # Gaps between sorted ids compress; the ids themselves are as good as random.
    gaps = np.diff(detector.vocabulary.ids, prepend=np.uint32(0))
    files = {LEXICAL: _pack(detector.heads, gaps=gaps, idf=detector.vocabulary.idf)}
    manifest: dict[str, Any] = {
        "format": FORMAT,
        "languages": detector.languages,
        "categories": detector.categories,
        "with_builtin": detector.with_builtin,
        "combined": detector.combined,
        "calibration": asdict(detector.heads.calibration),
    }
    if semantic := detector.semantic:
        files[SEMANTIC] = _pack(semantic.heads)
        calibration = asdict(semantic.heads.calibration)
        manifest["semantic"] = {"encoder": semantic.encoder, "probe": semantic.probe, "calibration": calibration}
    manifest["files"] = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest["lexicon"] = dict(detector.lexicon.entries)
    files[MANIFEST] = json.dumps({"checksum": _checksum(manifest), **manifest}, indent=1).encode() + b"\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def load_detector(folder: Path, *, semantic: bool = False) -> Detector:
    """Load a model folder. With `semantic`, also load any heads that read embeddings, for `attach_encoder` to use."""
    if not folder.is_dir():
        raise BadInput(f"no model folder at {folder}")
    try:
        manifest = _read_manifest(folder)
        arrays = _unpack(folder, LEXICAL, manifest)
        detector = Detector(
            tuple(manifest["languages"]), tuple(manifest["categories"]), Lexicon(manifest["lexicon"]),
            Vocabulary(np.cumsum(arrays["gaps"], dtype=np.uint32), arrays["idf"]), _heads(arrays, manifest),
            with_builtin=manifest["with_builtin"], combined=manifest.get("combined", False),
            version=_checksum(manifest)[:12],
        )  # fmt: skip
        if semantic and (entry := manifest.get("semantic")):
            heads = _heads(_unpack(folder, SEMANTIC, manifest), entry)
            return replace(detector, semantic=Semantic(heads, entry["encoder"], tuple(entry["probe"])))
    except OSError as error:
        raise DamagedModel(f"the model in {folder} is damaged: {Path(error.filename).name}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, zipfile.BadZipFile):
        raise DamagedModel(f"the model in {folder} is damaged: {MANIFEST} cannot be understood") from None
    return detector


def attach_encoder(detector: Detector, encoder: Encoder) -> Detector:
    if not detector.semantic:
        return detector
    trained = detector.semantic
    if encoder.name != trained.encoder and not np.allclose(probe(encoder), trained.probe, atol=PROBE_TOLERANCE):
        raise BadInput(
            f"the model was trained with the encoder {trained.encoder!r}, not {encoder.name!r}; "
            "set `encoder` to that one, or train a model with this one"
        )
    return replace(detector, encoder=encoder, version=f"{detector.version}s")


def _read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] != FORMAT:
        raise DamagedModel(f"the model in {folder} was made by another release; train it again")
    if manifest.pop("checksum") != _checksum(manifest):
        raise DamagedModel(f"the model in {folder} is damaged: {MANIFEST} does not match its checksum")
    return manifest


def _checksum(manifest: Mapping[str, Any]) -> str:
    """Hash the manifest's content rather than its bytes, whose line endings Git may change."""
    return hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()


def _pack(heads: Heads, **more: NDArray[Any]) -> bytes:
    arrays: dict[str, Any] = {"steps": np.ascontiguousarray(heads.steps.T), "dense": heads.dense, **more}
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def _unpack(folder: Path, name: str, manifest: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    content = (folder / name).read_bytes()
    if hashlib.sha256(content).hexdigest() != manifest["files"][name]:
        raise DamagedModel(f"the model in {folder} is damaged: {name} does not match its checksum")
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)


def _heads(arrays: Mapping[str, NDArray[Any]], entry: Mapping[str, Any]) -> Heads:
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in entry["calibration"].items()
    }
    return Heads(arrays["steps"].T, arrays["dense"], Calibration(**values))
