"""Deal a sitting's questions one at a time, writing each only when it is needed."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from knowledge_check.flows.practice.component import Component
from knowledge_check.flows.practice.writing import Card, Order, Writer
from knowledge_check.flows.remember import kind_of
from knowledge_check.flows.workspace import Workspace
from knowledge_check.learner import questions
from knowledge_check.learner.answers import Kind
from knowledge_check.quiz.question import Question
from knowledge_check.quiz.vetting import overlap

MOST_TRIES = 80  # components searched for one question

# For a component: the kind of question wanted (None for any), and what to tell a model.
Wish = Callable[[Component], tuple[Kind | None, str]]


class Deck:
    """Each component gets a turn before any gets a second.

    `first` are cards to deal before the rest. `turn_of` says whose turn a component takes:
    if it holds no new question, the next one of the same module, or file, steps in.
    """

    def __init__(
        self,
        workspace: Workspace,
        writer: Writer,
        batches: Iterator[list[Component]],
        wish: Wish,
        first: Iterable[Card] = (),
        turn_of: Callable[[Component], str] = lambda component: component.module,
    ) -> None:
        self.writer, self._batches, self._wish, self._turn_of = writer, batches, wish, turn_of
        self._first = deque(first)
        self._seen = questions.asked_identities(workspace.history)
        self._untried: deque[Component] = deque()
        self._tried: deque[Component] = deque()  # and not known to be used up
        self._stock: dict[Order, list[Card]] = {}
        self._dealt: list[Question] = []

    def draw(self) -> Card | None:
        """None when the code holds no more questions."""
        if self._first:
            return self._deal(self._first.popleft())
        repeats: list[Card] = []
        for _ in range(MOST_TRIES):
            if not self._refill():
                break
            component = self._untried.popleft()
            if card := self._best(component):
                self._tried.append(component)
                if card.question.identity not in self._seen:
                    return self._deal(card)
                repeats.append(card)
            # Sooner a question that was asked before than pass the turn on.
            if not self._bring_forward(self._turn_of(component)) and repeats:
                break
        return self._deal(repeats[0]) if repeats else self._second_turn()

    def prepare(self) -> None:
        """Have the model write the next question while this one is being answered."""
        if self.writer.model and not self._first and (upcoming := self._refill() or self._tried):
            order = self._order(upcoming[0])
            if not self._unused(order):
                self.writer.prepare(order)

    def another_like(self, card: Card) -> Card:
        """For a spot check: a spare about the same component, or failing that the same question."""
        spares = (spare for order in self._stock for spare in self._unused(order))
        return self._deal(next((spare for spare in spares if spare.component == card.component), card))

    def _refill(self) -> deque[Component]:
        while not self._untried and (batch := next(self._batches, None)) is not None:
            self._untried += batch
        return self._untried

    def _bring_forward(self, turn: str) -> bool:
        sibling = next((component for component in self._untried if self._turn_of(component) == turn), None)
        if sibling:
            self._untried.remove(sibling)
            self._untried.appendleft(sibling)
        return sibling is not None

    def _second_turn(self) -> Card | None:
        while self._tried:
            component = self._tried.popleft()
            if card := self._best(component):
                self._tried.append(component)
                return self._deal(card)
        return None

    def _best(self, component: Component) -> Card | None:
        order, (kind, _) = self._order(component), self._wish(component)
        if order not in self._stock or (self.writer.model and not self._unused(order)):
            self._stock[order] = self._cards(order, kind)

        def rank(card: Card) -> tuple[bool, bool, bool]:
            question = card.question
            is_open_miss = question.concept in card.material.misses
            return question.identity in self._seen, not is_open_miss, card.kind != kind

        return min(self._unused(order), key=rank, default=None)

    def _order(self, component: Component) -> Order:
        return Order((component,), self._wish(component)[1] if self.writer.model else "")

    def _cards(self, order: Order, kind: Kind | None) -> list[Card]:
        """A model's questions are of the kind that was ordered; the built-in author's are what they are."""
        (component,), written = order.components, self.writer.write(order)
        return [
            Card(
                component,
                question,
                kind if kind and written.by_model else kind_of(question),
                written.material,
            )
            for question in written.questions
            if not component.asked_lines or _turns_on(question, component)
        ]

    def _unused(self, order: Order) -> list[Card]:
        cards = self._stock.get(order, ())
        return [card for card in cards if not any(overlap(card.question, dealt) for dealt in self._dealt)]

    def _deal(self, card: Card) -> Card:
        self._dealt.append(card.question)
        return card


def _turns_on(question: Question, component: Component) -> bool:
    return any(
        item.path == component.path and item.line in component.asked_lines for item in question.evidence
    )
