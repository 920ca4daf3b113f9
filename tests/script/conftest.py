from tests.commander.conftest import engine, new_table

__all__ = ["engine", "new_table"]
