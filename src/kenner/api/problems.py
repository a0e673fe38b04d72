"""The one place where errors become HTTP: RFC 9457 problem details."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from kenner import errors
from kenner.logs import log_failure
from kenner.text.storable import storable

# The first that fits.
_STATUSES: Mapping[type[Exception], int] = {
    errors.TooLarge: 413,
    errors.InvalidInput: 422,
    errors.NotAuthenticated: 401,
    errors.NotAllowed: 403,
    errors.NotFound: 404,
    errors.ConfirmationExpired: 410,
    errors.Conflict: 409,
    errors.RateLimited: 429,
    errors.Unavailable: 503,
    errors.Misconfigured: 503,
}

logger = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem_of(error: Exception) -> Problem:
    status, detail = _meaning(error)
    if status >= 500:
        log_failure(logger, "A request failed", error)
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=storable(detail))


def respond_to(error: Exception) -> JSONResponse:
    problem = problem_of(error)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if isinstance(error, errors.RateLimited):
        headers["Retry-After"] = str(error.retry_after)
    if problem.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    return JSONResponse(problem.model_dump(), problem.status, headers, media_type="application/problem+json")


def handle_errors(api: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> JSONResponse:
        return respond_to(error)

    for kind in (errors.KennerError, RequestValidationError, HTTPException):
        api.add_exception_handler(kind, handle)


def _meaning(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, str(error.detail)
    if isinstance(error, RequestValidationError):
        faults = error.errors()
        if faults[0]["type"] == "json_invalid":
            return 400, f"The body is not valid JSON: {faults[0]['ctx']['error']}."
        return 422, errors.describe({**fault, "loc": fault["loc"][1:] or fault["loc"]} for fault in faults)
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error)
    return 500, "Kenner ran into a fault of its own. The server's log says where."
