"""Settings of the models."""

from pathlib import Path

from pydantic import BaseModel, Field


class AnalysisSettings(BaseModel):
    model: Path | None = Field(default=None, description="A model folder made by `train`, in place of the shipped one.")
    semantic: bool = Field(
        default=False,
        description="Use sentence embeddings in retrieval, search and `train`. Needs the `semantic` extra.",
    )
    encoder: str = Field(
        default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        description="The sentence encoder: a Hugging Face name or a folder.",
    )
