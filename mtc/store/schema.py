"""Creates the tables."""

from mtc.store.database import Database
from mtc.store.tables import Base


def upgrade(database: Database) -> None:
    Base.metadata.create_all(database.engine)
