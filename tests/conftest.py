import os

import hypothesis
import pytest

from kenner.db.opening import open_database
from kenner.encoders.local import open_encoders
from kenner.memory.store import Memory
from kenner.settings import load_settings

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """No test sees the developer's settings, `.env` file or data folder."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("KENNER_") and name != "KENNER_MODELS_DIR":
                patch.delenv(name)
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(scope="session")
def encoders():
    defaults = load_settings()
    return open_encoders(defaults.models_dir, defaults.threads)


@pytest.fixture
def settings(tmp_path):
    return load_settings(data_dir=tmp_path / "data", auth_secret="a-secret-for-tests-of-at-least-32-bytes")


@pytest.fixture
def db(settings):
    database = open_database(settings)
    yield database
    database.close()


@pytest.fixture
def memory(db, encoders):
    return Memory(db, encoders)
