"""Settings of retrieval and of the choice of classifier."""

from typing import Literal

from pydantic import BaseModel, Field


class ClassifierSettings(BaseModel):
    classifier: Literal["local", "vote", "ollama"] = Field(
        default="local",
        description="What names a flagged clause's categories: the trained model, the similar examples' majority, "
        "or a language model.",
    )
    retrieval: Literal["auto", "bm25", "dense", "hybrid"] = Field(
        default="auto",
        description="How similar examples are found. `auto` is `hybrid` when `semantic` is on, and `bm25` otherwise.",
    )
    rerank: bool = Field(
        default=False, description="Reorder the candidates with a cross-encoder. Slow; needs the `semantic` extra."
    )
    reranker: str = Field(
        default="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        description="The cross-encoder: a Hugging Face name or a folder.",
    )
    ollama_url: str = Field(
        default="http://127.0.0.1:11434", pattern=r"^https?://\S+$", repr=False, description="Ollama's http:// address."
    )
    ollama_model: str = Field(default="qwen3:14b", min_length=1, description="A model that the Ollama server has.")
    ollama_prompt: Literal["rag", "few-shot", "zero-shot"] = Field(
        default="rag",
        description="The examples in the prompt: those most like the clause, a fixed set for each category, or none.",
    )
    ollama_shots: int = Field(default=1, ge=1, le=10, description="Examples of each category in a `few-shot` prompt.")
    ollama_timeout: float = Field(default=120, gt=0, le=3600, description="Seconds to wait for one answer.")
    ollama_context: int = Field(
        default=8192, ge=2048, description="The model's context, in tokens. A prompt that would not fit is not sent."
    )
