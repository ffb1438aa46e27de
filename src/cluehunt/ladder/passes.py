"""One pass of the ladder: down from the seeds to the floor, and up again one clue at a time.

Going down deletes clues from the seeds in `N.new`, which fills the floor's `N.doingup`. Going up
runs {+1} on each `N.doingup`, smallest first. Its minimal results are seeds of the next pass, and
those with several solutions wait in the next size's `N.doingup`.

Every step can be run again without harm. So a pass resumes by starting its current half again, at
the cost of repeating some merges.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cluehunt.compute.move import Move
from cluehunt.ladder.lists import DOING, DONE, NEW, USED, LadderLists, ListName
from cluehunt.ladder.parts import PartRunner
from cluehunt.moves.minus import Minus
from cluehunt.moves.plus import Plus
from cluehunt.moves.twins import Twins
from cluehunt.sets.merging import SortedKeys, without


@dataclass(frozen=True)
class PassRunner:
    """Runs the steps of a pass in their order. `twins` says whether twins become seeds too."""

    lists: LadderLists
    parts: PartRunner
    twins: bool

    def have_work(self) -> bool:
        """Whether a pass is unfinished or a puzzle waits for one. If not, the ladder is closed."""
        is_begun = self.lists.state.is_going_up or self.parts.sizes(NEW)
        return bool(is_begun or self._seed_sizes() or self._waiting_sizes())

    def run_one(self) -> None:
        state, directory = self.lists.state, self.lists.directory
        if not state.is_going_up:
            self._go_down()
            state.is_going_up = True
            state.save(directory)
        self._go_up()
        self.parts.clear()
        state.is_going_up = False
        state.passes += 1
        state.passes_left = max(state.passes_left - 1, 0)
        state.save(directory)

    def _go_down(self) -> None:
        """Take the seeds down to the floor, and add them to the lists of used seeds.

        Their twins are left in the parts. Merged into `N.new` now, they would be taken for seeds
        that this pass has used.
        """
        floor, sizes = self.lists.state.floor, self._seed_sizes()
        for clues in sizes:
            self._find_twins(clues)
            if clues > floor:
                seeds = partial(self.lists.read, ListName(clues, NEW))
                self._run(
                    f"{{-{clues - floor}}}", Minus(clues - floor), seeds, ListName(clues, ".minus")
                )
        for clues in self.parts.sizes(DOING):
            self.parts.merge(ListName(clues, DOING))
        for clues in sizes:
            self.lists.merge(ListName(clues, USED), [self.lists.read(ListName(clues, NEW))])

    def _go_up(self) -> None:
        for clues in self.lists.sizes(NEW):
            self.parts.merge(ListName(clues, NEW))  # The seeds that have been used drop out.
        while sizes := self._waiting_sizes():
            self._add_a_clue(min(sizes))
        self._merge_finds()
        for clues in self.lists.sizes(NEW):
            self._find_twins(clues)
        self._merge_finds()

    def _add_a_clue(self, clues: int) -> None:
        """Run {+1} on the puzzles of this size that wait, and move them to `N.doneup`."""
        lists, doing, done = self.lists, ListName(clues, DOING), ListName(clues, DONE)
        if clues in self.parts.sizes(DOING):
            self.parts.merge(doing)

        def waiting() -> SortedKeys:
            return without(lists.read(doing), lists.read(done), lists.area)

        self._run("{+1}", Plus(1, multi=True), waiting, ListName(clues, ".plus"))
        self._merge_finds()
        if clues + 1 in self.parts.sizes(DOING):
            self.parts.merge(ListName(clues + 1, DOING))
        lists.merge(done, [lists.read(doing)])
        lists.merge(doing)  # They are all done now, so this empties the list.
        self.parts.drop(ListName(clues, ".plus"))

    def _find_twins(self, clues: int) -> None:
        if self.twins:
            puzzles = partial(self.lists.read, ListName(clues, NEW))
            self._run("twins", Twins(), puzzles, ListName(clues, ".twins"))

    def _merge_finds(self) -> None:
        for clues in self.parts.sizes(NEW):
            self.parts.merge(ListName(clues, NEW))

    def _run(
        self, label: str, move: Move, inputs: Callable[[], SortedKeys], marks: ListName
    ) -> None:
        step = f"pass {self.lists.state.passes + 1}: {label} on {marks.clues}s"
        self.parts.run(step, move, inputs, marks)

    def _seed_sizes(self) -> list[int]:
        return [clues for clues in self.lists.sizes(NEW) if clues >= self.lists.state.floor]

    def _waiting_sizes(self) -> list[int]:
        return self.lists.sizes(DOING) + self.parts.sizes(DOING)
