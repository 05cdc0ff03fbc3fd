"""Settings of retrieval and of the choice of classifier."""

from typing import Any, Literal

from pydantic import BaseModel, Field, model_validator

PAPER_PIPELINE = {"retrieval": "hybrid", "rerank": True, "classifier": "ollama", "ollama_prompt": "rag"}


class ClassifierSettings(BaseModel):
    pipeline: Literal["standard", "paper"] = Field(
        default="standard",
        description="`paper` switches on the 2026 paper's hybrid retrieval, reranking and Ollama, unless they are set "
        "otherwise. It needs the `semantic` extra.",
    )
    classifier: Literal["local", "vote", "ollama"] = Field(
        default="local",
        description="`vote` (the similar examples' majority) or `ollama` (a language model) gives a second opinion on "
        "every finding. With `local`, the trained models decide alone.",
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
        default=8192,
        ge=2048,
        description="Most tokens of context, if the model has that many. A longer prompt is not sent.",
    )
    ollama_remote: bool = Field(
        default=False, description="Allow a model that Ollama runs on another host, which is then sent the clauses."
    )

    @model_validator(mode="before")
    @classmethod
    def _follow_pipeline(cls, given: Any) -> Any:
        return PAPER_PIPELINE | given if isinstance(given, dict) and given.get("pipeline") == "paper" else given
