"""What a route can ask for: the services, the verified caller in a role, and the parameters that many share."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from kenner.db.paging import Paging
from kenner.desk import linking
from kenner.errors import NotAllowed, NotAuthenticated
from kenner.services import Services
from kenner.user import Role, User

_bearer = HTTPBearer(auto_error=False, bearerFormat="JWT")


async def _services(request: Request) -> Services:
    services: Services = await request.app.state.services()
    return services


Wired = Annotated[Services, Depends(_services)]


async def _caller(services: Wired, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> User:
    if bearer is None:
        raise NotAuthenticated("Send a token as `Authorization: Bearer …`.")
    if services.tokens.may_block:
        user = await to_thread.run_sync(services.tokens.verify, bearer.credentials)
    else:
        user = services.tokens.verify(bearer.credentials)
    if user.role == "customer" and user.email_verified:
        await to_thread.run_sync(linking.recognise, services.memory, user)
    return user


def _as(*roles: Role) -> Callable[[User], Awaitable[User]]:
    async def check(user: Annotated[User, Depends(_caller)]) -> User:
        if user.role not in roles:
            raise NotAllowed(f"This needs a token whose `kenner_role` is {' or '.join(roles)}.")
        return user

    return check


async def _paging(
    limit: Annotated[int, Query(ge=1, le=200)] = 50, cursor: Annotated[str | None, Query(max_length=500)] = None
) -> Paging:
    return Paging(limit, cursor)


AsCustomer = Annotated[User, Depends(_as("customer"))]
AsStaff = Annotated[User, Depends(_as("staff"))]
AsCustomerOrStaff = Annotated[User, Depends(_as("customer", "staff"))]
AsStaffOrAgent = Annotated[User, Depends(_as("staff", "agent"))]
Paged = Annotated[Paging, Depends(_paging)]
Id = Annotated[str, Path(max_length=255, pattern=r"^[^\x00]+$")]
SerialId = Annotated[int, Path(ge=0, le=2**53)]
