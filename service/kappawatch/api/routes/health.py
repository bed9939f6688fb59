"""Checks for load balancers and container engines. They need no token."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from kappawatch.api.access import CurrentRuntime
from kappawatch.store import service_facts

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: Literal["ok"] = Field(default="ok", examples=["ok"])


@router.get("/healthz")
async def healthz() -> Health:
    """The process answers."""
    return Health()


@router.get("/readyz")
def readyz(runtime: CurrentRuntime) -> Health:
    """The database answers too, so labels can be taken. Redis is not needed for that."""
    with runtime.database.read() as connection:
        service_facts.get(connection, "served_on")
    return Health()
