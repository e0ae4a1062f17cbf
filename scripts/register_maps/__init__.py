"""Each module has the SOURCE that describes one block, and the PRODUCTS that are made from it."""

from collections.abc import Callable, Iterator
from typing import Any

Description = dict[str, Any]
Products = dict[str, Callable[[Description], Iterator[str]]]


def table(*columns: str) -> str:
    return f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}"
