"""Databases on the PostgreSQL server that `TEST_DATABASE_URL` names. `.ci/postgres` starts one."""

import os
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

from tests.servers import needs

SERVER = os.environ.get("TEST_DATABASE_URL")


def run(url, statement):
    with psycopg.connect(url, autocommit=True) as conn:
        cursor = conn.execute(statement)
        return cursor.fetchall() if cursor.description else None


def name_of(url):
    return urlsplit(url).path.removeprefix("/")


def changed(url, user=None, port=None):
    """The same database, for another user or through a relay on loopback."""
    parts = urlsplit(url)
    login, _, address = parts.netloc.rpartition("@")
    return parts._replace(netloc=f"{user or login}@{f'127.0.0.1:{port}' if port else address}").geturl()


@contextmanager
def database(like=None):
    """Yields the address of a new database: empty, or a copy of the one at `like`."""
    needs(SERVER, "a PostgreSQL server with pgvector, named by TEST_DATABASE_URL (see .ci/postgres)")
    name = f"kenner_test_{secrets.token_hex(6)}"
    run(SERVER, f"CREATE DATABASE {name}" + (f" TEMPLATE {name_of(like)}" if like else ""))
    try:
        yield urlsplit(SERVER)._replace(path=f"/{name}").geturl()
    finally:
        run(SERVER, f"DROP DATABASE {name} WITH (FORCE)")
