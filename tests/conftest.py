import os

import pytest
from hypothesis import HealthCheck, settings

from kenner.encoders.local import open_encoders
from kenner.settings import load_settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
