"""Runs the Express example with a Kenner beside it."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.servers import needs, serving

EXAMPLE = Path(__file__).parents[2] / "examples" / "express"
SECRETS = {
    "auth_secret": "an-auth-secret-of-at-least-32-bytes",
    "signing_secret": "a-signing-secret-of-at-least-32-bytes",
}


@contextmanager
def running(make_app):
    """Yields the shop's address."""
    installed = any((folder / "node_modules" / "express").exists() for folder in (EXAMPLE, EXAMPLE.parents[1]))
    needs(shutil.which("node") and installed, "Node and `npm install`")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    shop = f"http://127.0.0.1:{port}"
    with TemporaryDirectory() as folder:
        config = Path(folder, "kenner.yaml")
        config.write_text((EXAMPLE / "kenner.yaml").read_text().replace("http://127.0.0.1:3000", shop))
        app = make_app(config=config, allowed_origins=shop, **SECRETS)
    with serving(app.asgi) as url:
        env = {f"KENNER_{name.upper()}": value for name, value in SECRETS.items()} | {
            "KENNER_URL": url,
            "PORT": str(port),
        }
        with subprocess.Popen(["node", "server.js"], cwd=EXAMPLE, env=os.environ | env, stdout=subprocess.PIPE) as node:
            try:
                assert shop.encode() in node.stdout.readline()
                yield shop
            finally:
                node.terminate()
