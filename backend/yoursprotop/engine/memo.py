"""Answers that last as long as the index that they are about."""

import threading
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from yoursprotop.concepts.index import Index

T = TypeVar("T")
P = ParamSpec("P")
About = Callable[Concatenate[Index, P], T]


def once_per_index(work: About[P, T]) -> About[P, T]:
    """A page asks several things at once, so a second caller waits for the first one's answer."""
    answers: WeakKeyDictionary[Index, T] = WeakKeyDictionary()
    turns: WeakKeyDictionary[Index, threading.Lock] = WeakKeyDictionary()

    def answer(index: Index, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with turns.setdefault(index, threading.Lock()):
            if index not in answers:
                answers[index] = work(index, *args, **kwargs)
            return answers[index]

    return answer
