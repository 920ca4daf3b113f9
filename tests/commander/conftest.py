import pytest

from tests.commander.field import Field
from tests.commander.stage import Stage
from tests.commander.table import Table
from tests.openra.conftest import altered_backend, backend, staging  # noqa: F401


@pytest.fixture
def new_table():
    tables = []

    def make(*args, **options):
        tables.append(Table(*args, **options))
        return tables[-1]

    yield make
    for table in tables:
        table.engine.close()


@pytest.fixture(params=["lite", pytest.param("openra", marks=pytest.mark.openra)])
def engine(request):
    return request.param


@pytest.fixture
def new_field(engine, request):
    fields = []

    def make(**options):
        fields.append(Field(request.getfixturevalue("staging") if engine == "openra" else None, **options))
        return fields[-1]

    yield make
    for field in fields:
        field.engine.close()


@pytest.fixture
def stage():
    """Ids: 1 fact, 2 powr, 3 barr, 4 proc, 5 weap, 6 harv, 7-9 e1, 10-11 3tnk, 12 e6, 13 apc."""
    stage = Stage()
    for place, item in enumerate(("fact", "powr", "barr", "proc", "weap")):
        stage.add(item, (4 + 4 * place, 10))
    stage.add("harv", activity="harvesting")
    stage.add("e1", count=3)
    stage.add("3tnk", (40, 24), count=2, activity="moving", destination=(50, 24))
    stage.add("e6")
    stage.add("apc")
    return stage
