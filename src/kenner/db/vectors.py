"""Nearest neighbours within one bank. Each database finds them in its own way."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection


class VectorIndex(Protocol):
    def nearest(self, conn: Connection, bank_id: int, query: NDArray[np.float32], limit: int) -> dict[int, float]:
        """Active entries' ids and dot products, best first. Exact in a small bank, and close to it in a large one."""

    def forget(self, bank_id: int) -> None:
        """Drops whatever this process remembers of a bank."""

    def tend(self, offline: bool = False) -> None:
        """Housekeeping for banks that have grown or gone. `offline` builds all anew, and holds up writers."""
