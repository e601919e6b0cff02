"""Where a table comes from. With `Settings`, it describes a run completely."""

from dataclasses import dataclass

from .data.datasets import DATASETS, checked_options

# Tables that the user brings. They stay in that user's session and never enter a link.
OWN = ("upload", "drawing")


@dataclass(frozen=True)
class Source:
    dataset: str = "pets"
    options: tuple[tuple[str, float], ...] = ()  # of the generator, where not its defaults

    def __post_init__(self) -> None:
        if not self.is_own:
            chosen = checked_options(self.dataset, dict(self.options))
            defaults = DATASETS[self.dataset].options
            changed = sorted(item for item in chosen.items() if item not in defaults.items())
            object.__setattr__(self, "options", tuple(changed))

    @property
    def is_own(self) -> bool:
        return self.dataset in OWN

    def with_option(self, name: str, value: float) -> "Source":
        return Source(self.dataset, tuple((dict(self.options) | {name: value}).items()))
