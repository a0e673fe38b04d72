"""A host's page with the widget in it, under a strict policy, and Kenner on another origin behind a path prefix."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import uuid4

from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse
from starlette.routing import Mount, Route

from kenner import User
from tests.servers import serving

_PAGE = """<!doctype html><html lang="{language}"><head><title>Shop</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width, initial-scale=1"></head>
<body><main><h1>Shop</h1>{body}</main></body></html>"""
_INLINE = '<kenner-chat inline token-url="/token"></kenner-chat><script src="{kenner}/widget.js"></script>'
LAUNCHER = '<script src="{kenner}/widget.js" data-token-url="/token" async></script>'


@dataclass
class Host:
    url: str = ""
    kenner: str = ""
    app: object = None
    user: User = field(default_factory=lambda: User(uuid4().hex, name="Ada", scopes=["billing"]))
    body: str = _INLINE
    language: str = "en"
    strict: bool = True
    tokens: list = field(default_factory=list)
    """Handed out first, before fresh ones."""
    requests: list = field(default_factory=list)
    """Paths asked of the host that it does not have."""

    def reset(self):
        """The usual page, for a new customer."""
        vars(self).update(vars(Host(self.url, self.kenner, self.app)))

    def page(self, request):
        policy = f"default-src 'none'; img-src data:; script-src {self.kenner}/; connect-src 'self' {self.kenner}/"
        headers = {"Content-Security-Policy": f"{policy}; require-trusted-types-for 'script'"} if self.strict else {}
        return HTMLResponse(
            _PAGE.format(language=self.language, body=self.body.format(kenner=self.kenner)), 200, headers
        )

    def token(self, request):
        return JSONResponse({"token": self.tokens.pop(0) if self.tokens else self.app.token(self.user)})

    def other(self, request):
        self.requests.append(request.url.path)
        return HTMLResponse("", 404)


@contextmanager
def hosting(build_app):
    """`build_app` takes the setting `allowed_origins`."""
    host = Host()
    routes = [Route("/", host.page), Route("/token", host.token), Route("/{rest:path}", host.other)]
    with serving(Starlette(routes=routes)) as host.url:
        host.app = build_app(allowed_origins=host.url)
        with serving(Starlette(routes=[Mount("/help", host.app.asgi)], lifespan=host.app.lifespan)) as address:
            host.kenner = f"{address}/help"
            yield host
