import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from tests.offline import sitecustomize
from tussah_core.topic.home import Home

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A developer's own home or servers must never be what a test writes to.
for name in ("TUSSAH_HOME", "TUSSAH_DATABASE_URL", "TUSSAH_OPENSEARCH_URL"):
    os.environ.pop(name, None)
# Nor may a request leave by the machine's proxy. With NO_PROXY set, system settings are not read.
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]
os.environ["NO_PROXY"] = "unproxied.example"
# Python imports that module as it starts, so child processes are offline too.
_path = [str(Path(sitecustomize.__file__).parent), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _path))
# A shell's background job ignores Ctrl-C, and so would every process that a test sends it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, which is also the current folder."""
    root = tmp_path / "home"
    (root / "topics").mkdir(parents=True)
    (root / "scrapy.cfg").write_text("[settings]\ndefault = crawler.settings\n")
    monkeypatch.chdir(root)
    return Home(root)
