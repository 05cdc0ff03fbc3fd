"""Settings of the scheduler, the workers and the logs."""

from pydantic import BaseModel


class OperationsSettings(BaseModel):
    pass
