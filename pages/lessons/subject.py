"""What a caption's figure is about."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from logitlab.core import Run
from logitlab.pages.state.context import Context

if TYPE_CHECKING:
    from logitlab.core.analysis.inference import Inference


@dataclass(frozen=True)
class Subject:
    """Runs are trained only if a figure asks for them."""

    context: Context
    run: Callable[[], Run]
    run_before: Callable[[], Run]

    @property
    def words(self) -> Mapping[str, str]:
        return self.context.link.words

    def inference(self) -> "Inference":
        return self.context.results.inference(self.run())


# Gives the text that stands for a figure, from its subject and its argument.
Figure = Callable[[Subject, str], str]
