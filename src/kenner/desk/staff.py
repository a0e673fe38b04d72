"""Who is in the console: invitations, and the sessions that they and staff tokens open. Secrets are kept as hashes."""

import secrets
from dataclasses import dataclass, fields
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select, update

from kenner.db.columns import new_id, now
from kenner.db.database import Database, upsert
from kenner.db.tables.console import invitations, staff_sessions
from kenner.errors import InvalidInput, NotAuthenticated
from kenner.text.storable import storable

LINK_LASTS, SESSION_LASTS = timedelta(days=7), timedelta(days=30)

_NAME_CHARS = 80
_SPENT = "This invitation has been used, has expired or was revoked. Ask a colleague for a new one."


@dataclass(frozen=True)
class Invitation:
    """`expires_at` is the latest link's."""

    id: str
    name: str
    invited_by: str | None
    expires_at: datetime
    entered_at: datetime | None


class Staff:
    def __init__(self, db: Database) -> None:
        self._db = db

    def invite(self, name: str, invited_by: str | None = None) -> str:
        """The code for one link. A name that is already invited gets a new link, and stays signed in."""
        name = " ".join(storable(name).split())
        if not 0 < len(name) <= _NAME_CHARS:
            raise InvalidInput(f"An invitation needs a name of at most {_NAME_CHARS} characters.")
        code = secrets.token_urlsafe(32)
        digest = self._db.digest("invitation", code)
        link = {"digest": digest, "expires_at": now() + LINK_LASTS, "invited_by": invited_by}
        with self._db.write() as conn:
            row = upsert(conn, invitations).values(id=new_id("inv"), name=name, **link)
            conn.execute(row.on_conflict_do_update(index_elements=["name"], set_=link))
        return code

    def invitations(self) -> list[Invitation]:
        query = select(*(invitations.c[one.name] for one in fields(Invitation))).order_by(invitations.c.name)
        with self._db.read() as conn:
            return [Invitation(*row) for row in conn.execute(query)]

    def revoke(self, name: str) -> bool:
        """Ends the invitation's sessions too. False where there is none of that name."""
        with self._db.write() as conn:
            return bool(conn.execute(delete(invitations).filter_by(name=storable(name))).rowcount)

    def invited(self, code: str) -> str:
        """Whom the link is for. It is not used up by this, since mail scanners open links."""
        which = self._open(code)
        with self._db.read() as conn:
            if (name := conn.scalar(select(invitations.c.name).where(which))) is None:
                raise NotAuthenticated(_SPENT)
            return str(name)

    def accept(self, code: str) -> str:
        """Uses the link up, and returns the key of a new session."""
        use = update(invitations).where(self._open(code)).values(digest=None, entered_at=now())
        with self._db.write() as conn:
            if (row := conn.execute(use.returning(invitations.c.id, invitations.c.name)).first()) is None:
                raise NotAuthenticated(_SPENT)
            return self._begin(conn, row.name, now() + SESSION_LASTS, row.id)

    def admit(self, name: str, until: datetime) -> str:
        """The key of a new session for someone whom the host app vouches for."""
        with self._db.write() as conn:
            return self._begin(conn, name, min(until, now() + SESSION_LASTS), None)

    def name_in(self, key: str) -> str | None:
        """An invited person's session goes on for as long as they keep coming."""
        mine = staff_sessions.c.digest == self._db.digest("session", key)
        with self._db.read() as conn:
            row = conn.execute(select(staff_sessions).where(mine, staff_sessions.c.expires_at > now())).first()
        if row and row.invitation_id and row.expires_at < now() + SESSION_LASTS - timedelta(days=1):
            with self._db.write() as conn:
                conn.execute(update(staff_sessions).where(mine).values(expires_at=now() + SESSION_LASTS))
        return row.name if row else None

    def leave(self, key: str) -> None:
        digest = self._db.digest("session", key)
        with self._db.write() as conn:
            conn.execute(delete(staff_sessions).filter_by(digest=digest))

    def names(self) -> list[str]:
        """Those to whom a ticket can be assigned."""
        with self._db.read() as conn:
            names = conn.scalars(select(invitations.c.name).union(select(staff_sessions.c.name)))
            return sorted(names, key=str.casefold)

    def _open(self, code: str) -> ColumnElement[bool]:
        return and_(invitations.c.digest == self._db.digest("invitation", code), invitations.c.expires_at > now())

    def _begin(self, conn: Connection, name: str, until: datetime, invitation_id: str | None) -> str:
        # Ended sessions are kept for a while, since they are all that names colleagues who come by token.
        conn.execute(delete(staff_sessions).where(staff_sessions.c.expires_at < now() - SESSION_LASTS))
        key = secrets.token_urlsafe(32)
        row = {"digest": self._db.digest("session", key), "invitation_id": invitation_id, "name": name}
        conn.execute(insert(staff_sessions).values(expires_at=until, **row))
        return key
