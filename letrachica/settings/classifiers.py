"""Settings of retrieval and of the choice of classifier."""

from pydantic import BaseModel


class ClassifierSettings(BaseModel):
    pass
