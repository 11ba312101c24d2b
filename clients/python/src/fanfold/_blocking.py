"""Makes plain methods of coroutines, with their signatures and docstrings.

On a `BlockingTransport` a coroutine never suspends, so one step runs it to its end. That takes no
event loop and no thread, and so it also works where a loop is running, as in a notebook.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from functools import wraps
from typing import Concatenate, Generic, ParamSpec, TypeVar, cast

Inner = TypeVar("Inner")
P = ParamSpec("P")
T = TypeVar("T")


class Blocking(Generic[Inner]):
    def __init__(self, inner: Inner) -> None:
        self._inner = inner


def blocking(
    method: Callable[Concatenate[Inner, P], Awaitable[T]],
) -> Callable[Concatenate[Blocking[Inner], P], T]:
    @wraps(method)
    def call(self: Blocking[Inner], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _run(method(self._inner, *args, **kwargs))

    return call


def blocking_stream(
    method: Callable[Concatenate[Inner, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate[Blocking[Inner], P], Generator[T, None, None]]:
    @wraps(method)
    def call(
        self: Blocking[Inner], /, *args: P.args, **kwargs: P.kwargs
    ) -> Generator[T, None, None]:
        return _iterate(method(self._inner, *args, **kwargs))

    return call


def _run(awaitable: Awaitable[T]) -> T:
    try:
        next(awaitable.__await__())
    except StopIteration as end:
        return cast(T, end.value)
    raise RuntimeError("A blocking call awaited something that needs an event loop.")


def _iterate(items: AsyncGenerator[T, None]) -> Generator[T, None, None]:
    try:
        while True:
            yield _run(anext(items))
    except StopAsyncIteration:
        return
    finally:
        _run(items.aclose())
