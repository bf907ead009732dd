"""What every local feature works with."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from knowledge_check.change.git import Repository
from knowledge_check.learner.history import History
from knowledge_check.settings.schema import Settings
from knowledge_check.settings.sources import mode_in_files

if TYPE_CHECKING:
    import datetime
    import random

    from knowledge_check.authors.port import Model


class Workspace:
    """The model and the randomness are made on first use, because an idle hook needs neither."""

    def __init__(
        self, repository: Repository, settings: Settings, history: History, env: Mapping[str, str]
    ) -> None:
        self.repository, self.settings, self.history, self._env = repository, settings, history, env
        self.clock: Callable[[], float] = time.time

    @cached_property
    def rng(self) -> random.Random:
        import random

        return random.Random()

    @cached_property
    def model(self) -> Model | None:
        from knowledge_check.authors.model import choose_model

        return choose_model(self.settings, dict(self._env), remember=True)

    @property
    def author(self) -> str:
        return self.model.name if self.model else "builtin"

    @property
    def is_strict(self) -> bool:
        """Whether lines take a pass to settle. A flag or a variable loosens only its own run."""
        return "strict" in (self.settings.mode, mode_in_files(self.repository.root, self.repository.env))

    @property
    def today(self) -> datetime.date:
        import datetime

        return datetime.date.fromtimestamp(self.clock())
