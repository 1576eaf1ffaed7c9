"""Makes the keys of a TypedDict behave as a function's own keywords."""

import functools
import inspect
import typing
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def spell_out_options(function: Callable[P, R]) -> Callable[P, R]:
    """Put the keys of ``**options: Unpack[...]`` in the signature and docstring, and refuse others."""
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    (options,) = typing.get_args(rest.annotation)
    hints = {name: typing.get_args(hint) for name, hint in options.__annotations__.items()}
    known = hints.keys() | {parameter.name for parameter in own}

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        if unknown := kwargs.keys() - known:
            raise TypeError(f"{function.__qualname__}() got an unexpected keyword argument {min(unknown)!r}")
        return function(*args, **kwargs)

    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, (kind, _) in hints.items()
    ]
    typing.cast(Any, checked).__signature__ = signature.replace(parameters=own + keywords)
    entries = [f"{name}\n    {meaning}" for name, (_, meaning) in hints.items()]
    checked.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Other Parameters", "----------------", *entries])
    return checked
