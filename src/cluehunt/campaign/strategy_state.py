"""Storage for whatever a strategy must remember from one run to the next.

The store does not interpret these values. Each has a name and a number, so one name can hold a
single value, a log or a table of rows. The strategy merges and audits its values itself.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

from cluehunt.campaign.store import Store

Value: TypeAlias = int | float | str | bytes

_OF_NAME = "WHERE strategy = ? AND name = ?"


class StrategyState:
    """The stored values of one strategy.

    A merge passes its temporary copy of the other campaign's table as `table`.
    """

    def __init__(self, store: Store, strategy: str, table: str = "strategy_state") -> None:
        self._sql, self._strategy, self._table = store.sql, strategy, table

    def get(self, name: str, default: Any = None, number: int = 0) -> Any:
        query = f"SELECT value FROM {self._table} {_OF_NAME} AND number = ?"
        row = self._sql(query, (self._strategy, name, number)).fetchone()
        return row[0] if row else default

    def items(self, name: str) -> Iterator[tuple[int, Any]]:
        """Yields each value of that name with its number, in ascending order of the numbers."""
        query = f"SELECT number, value FROM {self._table} {_OF_NAME} ORDER BY number"
        return self._sql(query, (self._strategy, name))

    def last(self, name: str) -> tuple[int, Any] | None:
        query = f"SELECT number, value FROM {self._table} {_OF_NAME} ORDER BY number DESC LIMIT 1"
        row: tuple[int, Any] | None = self._sql(query, (self._strategy, name)).fetchone()
        return row

    # The methods below belong inside a transaction.

    def put(self, name: str, value: Value, number: int = 0) -> None:
        self._sql(
            f"INSERT INTO {self._table} (strategy, name, number, value) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (strategy, name, number) DO UPDATE SET value = excluded.value",
            (self._strategy, name, number, value),
        )

    def append(self, name: str, value: Value) -> int:
        """Stores `value` under `name` with the next higher number, and returns that number."""
        query = f"SELECT coalesce(max(number), 0) + 1 FROM {self._table} {_OF_NAME}"
        number: int = self._sql(query, (self._strategy, name)).fetchone()[0]
        self.put(name, value, number)
        return number

    def delete(self, name: str, numbers: range = range(-(2**62), 2**62)) -> None:
        query = f"DELETE FROM {self._table} {_OF_NAME} AND number >= ? AND number < ?"
        self._sql(query, (self._strategy, name, numbers.start, numbers.stop))


def strategies_with_state(store: Store) -> list[str]:
    return [name for (name,) in store.sql("SELECT DISTINCT strategy FROM strategy_state")]
