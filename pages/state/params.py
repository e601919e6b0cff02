"""How a page shows its run: the words of a link that are neither source nor settings."""

from collections.abc import Callable, Collection, MutableSet
from dataclasses import dataclass, field
from typing import TypeVar

from logitlab.core.errors import InputError
from logitlab.core.link import (
    complaint,
    read_flag,
    read_list,
    read_number,
    write_list,
    write_number,
)
from logitlab.core.ranges import Range, check_choice
from logitlab.core.settings import RANGES
from logitlab.core.training.stepping import Position

T = TypeVar("T")


@dataclass
class View:
    """Each reader checks its word. A bad one is dropped, with a message if a link brought it."""

    words: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    from_link: MutableSet[str] = field(default_factory=set)

    def read(self, word: str, parse: Callable[[str], T], default: T) -> T:
        if word not in self.words:
            return default
        try:
            return parse(self.words[word])
        except InputError as error:
            text = self.words.pop(word)
            if word in self.from_link:
                self.problems.append(complaint(word, text, error))
            return default
        finally:
            self.from_link.discard(word)

    def flag(self, word: str, default: bool = False) -> bool:
        return self.read(word, read_flag, default)

    def number(self, word: str, allowed: Range, default: float) -> float:
        def parse(text: str) -> float:
            return allowed.checked(word, read_number(text, allowed.whole))

        return self.read(word, parse, default)

    def choice(self, word: str, choices: Collection[str], default: str) -> str:
        def parse(text: str) -> str:
            check_choice(word, text, choices)
            return text

        return self.read(word, parse, default)

    def names(self, word: str) -> tuple[str, ...]:
        return self.read(word, read_list, ())

    def step(self) -> Position | None:
        """Takes the step out of the words: from here on the workspace has it."""
        epoch = self.number("step", Range(0, RANGES["epochs"].high), -1)
        update = self.number("update", Range(0, RANGES["batch_size"].high), 0)
        self.set("step", None)
        self.set("update", None)
        return None if epoch < 0 else Position(int(epoch), int(update))

    def set(self, word: str, value: str | bool | float | Collection[str] | None) -> None:
        """None takes the word out of the link."""
        if value is None:
            self.words.pop(word, None)
        elif isinstance(value, bool):
            self.words[word] = str(value).lower()
        elif isinstance(value, int | float):
            self.words[word] = write_number(value)
        else:
            self.words[word] = value if isinstance(value, str) else write_list(list(value))
