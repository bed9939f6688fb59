"""Creating, listing and revoking tokens."""

from dataclasses import asdict
from datetime import datetime

from pydantic import BaseModel, Field

from kappawatch.api.access import Admin, CurrentCaller, CurrentRuntime, ProjectToManage, guarded_router, project_router
from kappawatch.api.bodies import NewAdminToken, NewToken
from kappawatch.api.paging import Page, Pages, Paging, RowId, by_position
from kappawatch.domain import clock
from kappawatch.runtime import Runtime
from kappawatch.store.projects import tokens
from kappawatch.store.projects.tokens import TokenRole

router = guarded_router("tokens")
per_project = project_router("tokens")


class TokenDetails(BaseModel):
    id: int
    role: TokenRole
    name: str | None = Field(examples=["Grafana"])
    created_at: datetime
    rater: str | None = Field(description="Whose own scores and mistakes a `rater` token shows.")


class CreatedToken(TokenDetails):
    token: str = Field(description="Shown only this once.", examples=["kw_read_…"])


@per_project.post("/tokens", status_code=201)
def create_token(
    runtime: CurrentRuntime, project: ProjectToManage, caller: CurrentCaller, new: NewToken
) -> CreatedToken:
    """Makes a token for this project. Only the admin makes one with the role `manage`."""
    with runtime.database.write() as connection:
        token, secret = tokens.hand_out(connection, project.id, clock.now(), by=caller.role, **new.model_dump())
    return CreatedToken(**asdict(token), token=secret)


@per_project.get("/tokens", response_model=Page[TokenDetails])
def list_tokens(runtime: CurrentRuntime, project: ProjectToManage, pages: Pages) -> object:
    return _list(runtime, project.id, pages)


@per_project.delete("/tokens/{token_id}", status_code=204)
def revoke_token(runtime: CurrentRuntime, project: ProjectToManage, caller: CurrentCaller, token_id: RowId) -> None:
    with runtime.database.write() as connection:
        tokens.withdraw(connection, project.id, token_id, clock.now(), by=caller.role)


@router.post("/tokens", status_code=201)
def create_admin_token(runtime: CurrentRuntime, _: Admin, new: NewAdminToken) -> CreatedToken:
    """Makes another token that may do everything."""
    with runtime.database.write() as connection:
        token, secret = tokens.create(connection, "admin", None, new.name, clock.now())
    return CreatedToken(**asdict(token), token=secret)


@router.get("/tokens", response_model=Page[TokenDetails])
def list_admin_tokens(runtime: CurrentRuntime, _: Admin, pages: Pages) -> object:
    """The stored admin tokens. One given by `KAPPAWATCH_ADMIN_TOKEN` is not among them."""
    return _list(runtime, None, pages)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_admin_token(runtime: CurrentRuntime, _: Admin, token_id: RowId) -> None:
    with runtime.database.write() as connection:
        tokens.revoke(connection, None, token_id, clock.now())


def _list(runtime: Runtime, project_id: int | None, pages: Paging) -> object:
    with runtime.database.read() as connection:
        found = tokens.valid(connection, project_id)
    return pages.reply(by_position([TokenDetails(**asdict(token)) for token in found]))
