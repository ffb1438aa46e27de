"""One pass of the ladder: down from the seeds to the floor, and up again one clue at a time.

A pass has three stages, in which N stands for a number of clues:

1. Clues are deleted from every seed in `N.new`, in every way that leaves the floor's number. The
   results go to the floor's `.doingup`, unless they are in its `.doneup`. The seeds move to `N`.
2. From the smallest size up, {+1} adds one clue to the puzzles in `N.doingup`, which then move to
   `N.doneup`. Minimal results that have not been used as seeds go to the next size's `.new`, as
   seeds of the next pass. Results with several solutions go to the next size's `.doingup`, unless
   they are in its `.doneup`.
3. If twins are wanted, the twins of the seeds and of the finds are added to `N.new`. The seeds'
   twins are computed during the first stage, and are held back until it has ended.

Every step can be run again without harm. So an interrupted pass resumes at the start of the first
stage, or of the second if it had got that far, at the cost of repeating some merges.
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
        """Returns whether a pass is unfinished, or any puzzle still waits to be searched."""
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
        """Takes the seeds down to the floor, and adds them to the lists of used seeds.

        The seeds' twins stay in `climb.parts/` for now. If they were merged into `N.new` here, they
        would be mistaken for seeds that this pass has used.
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
        """Runs {+1} on each size from the smallest up, and then adds the twins of the finds."""
        for clues in self.lists.sizes(NEW):
            # This rewrite removes the seeds that `_go_down` has used from `N.new`.
            self.parts.merge(ListName(clues, NEW))
        while sizes := self._waiting_sizes():
            self._add_a_clue(min(sizes))
        self._merge_finds()
        for clues in self.lists.sizes(NEW):
            self._find_twins(clues)
        self._merge_finds()

    def _add_a_clue(self, clues: int) -> None:
        """Runs {+1} on the waiting puzzles with `clues` clues, and moves them to `N.doneup`."""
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
        lists.merge(doing)  # Its puzzles are all in `N.doneup` now, so this empties `N.doingup`.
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
        """Returns the clue counts of the puzzles that wait for {+1}, in lists or in saved parts."""
        return self.lists.sizes(DOING) + self.parts.sizes(DOING)
