import pytest

from index.catalog.database import Database
from tussah_core.topic.schema import Topic


@pytest.fixture
def database(home):
    (home.root / "topics" / "trial.yaml").write_text("keywords: [真丝, silk]\n", encoding="utf-8")
    database = Database.open(home, "trial")
    yield database
    database.close()


@pytest.fixture
def topic():
    return Topic(keywords={"真丝": 1})
