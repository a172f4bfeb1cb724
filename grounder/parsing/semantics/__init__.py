"""The functions that the grammar's rules build meanings with. Each returns None where the parts don't fit."""

from collections.abc import Callable
from inspect import getmembers, isfunction
from typing import Any

from grounder.parsing.semantics import amounts, clauses, conditions, descriptions, errands, manner, routes

BUILDERS: dict[str, Callable[..., Any]] = {
    name: function
    for module in (amounts, clauses, conditions, descriptions, errands, manner, routes)
    for name, function in getmembers(module, isfunction)
}
