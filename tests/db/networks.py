"""What can stand between Kenner and the test server: a transaction pooler, or a link that fails."""

import os
import select
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from tests.databases import changed
from tests.servers import needs, wait_until


@contextmanager
def pooler(url, server_connections):
    """Yields the address of the same database through PgBouncer, in transaction mode."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    needs(program, "PgBouncer")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = urlsplit(url)
    password = f" password={server.password}" if server.password else ""
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as config:
        config.write(f"""[databases]
* = host={server.hostname} port={server.port or 5432} user={server.username}{password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
default_pool_size = {server_connections}
""")
        config.flush()
        Path(config.name).chmod(0o644 if os.geteuid() == 0 else 0o600)
        process = subprocess.Popen([program, "-q", config.name], user="nobody" if os.geteuid() == 0 else None)
        try:
            wait_until(lambda: _listens(port), 10)
            yield changed(url, port=port)
        finally:
            process.kill()
            process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Link:
    """Relays to the test server while `state` is "up". When "down" it hangs up, and when "frozen" it says nothing."""

    def __init__(self, url):
        self.state, self._server = "up", urlsplit(url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = changed(url, port=self._listener.getsockname()[1])
        self._peers, self._closing = {}, threading.Event()
        self._thread = threading.Thread(target=self._relay, daemon=True)
        self._thread.start()

    def close(self):
        self._closing.set()
        self._thread.join()
        for one in [self._listener, *self._peers]:
            one.close()

    def _relay(self):
        while not self._closing.is_set():
            ready, _, _ = select.select([self._listener, *self._peers], [], [], 0.02)
            if self.state == "frozen":
                self._closing.wait(0.02)
                continue
            for one in ready:
                self._accept() if one is self._listener else self._pass_on(one)

    def _accept(self):
        client, _ = self._listener.accept()
        server = socket.create_connection((self._server.hostname, self._server.port or 5432))
        self._peers |= {client: server, server: client}

    def _pass_on(self, source):
        with suppress(OSError):
            if self.state == "up" and (data := source.recv(65536)):
                return self._peers[source].sendall(data)
        if (other := self._peers.pop(source, None)) is not None:
            del self._peers[other]
            source.close()
            other.close()
        return None
