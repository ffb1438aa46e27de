"""Words the claim that some finds are new, and the evidence for it, for a post or a report.

A list of 17s says nothing about whether an 18 is new. So each list is described by how many puzzles
it holds of the finds' sizes. If no known list holds any puzzle of a size, the finds of that size
are called only "new to this campaign".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cluehunt.campaign.list_expansions import are_all_expanded
from cluehunt.campaign.lists import all_lists, sizes_in_list
from cluehunt.campaign.schema import ListKind
from cluehunt.campaign.store import Store
from cluehunt.core.wording import counted

_MOST_SIZES_NAMED = 3


class ComparedList(NamedTuple):
    """A list, with the number of its puzzles of each size."""

    name: str
    kind: str
    sizes: dict[int, int]


@dataclass(frozen=True)
class Comparison:
    """The lists with which the finds of some `sizes` have been compared, the known ones first."""

    sizes: Sequence[int]
    lists: list[ComparedList]
    # Whether the known lists were compared by expansion, so that they cover finds of every size.
    by_expansion: bool

    def claim(self) -> str:
        """Returns the sentences that say how new the finds are, and that introduce the lists."""
        known = [one for one in self.lists if one.kind != ListKind.SEED]
        if self.by_expansion and known:
            return "None is in these lists, or has the expansion of a puzzle in a known list:"
        unchecked = [n for n in self.sizes if not any(one.sizes.get(n) for one in known)]
        lists = " None is in these lists:" if self.lists else ""
        if len(unchecked) == len(self.sizes):
            return f"They are new to this campaign; no known list holds any of their size.{lists}"
        if unchecked:
            clues = " or ".join(map(str, unchecked))
            return f"Those with {clues} clues are only new to this campaign.{lists}"
        return lists.strip()

    def describe(self, one: ComparedList) -> str:
        """Returns what the list `one` holds, such as "2,650 with 39 clues, 0 with 38 clues"."""
        if self.by_expansion and one.kind != ListKind.SEED:
            return counted(sum(one.sizes.values()), "puzzle")
        if len(self.sizes) > _MOST_SIZES_NAMED:
            return f"{sum(one.sizes.get(clues, 0) for clues in self.sizes):,} of these sizes"
        return ", ".join(f"{one.sizes.get(clues, 0):,} with {clues} clues" for clues in self.sizes)


def comparison_for(sizes: Sequence[int], store: Store) -> Comparison:
    lists = [
        ComparedList(one.name, one.kind, sizes_in_list(store, id_))
        for id_, one in all_lists(store).items()
    ]
    lists.sort(key=lambda one: one.kind == ListKind.SEED)
    return Comparison(sizes, lists, are_all_expanded(store))
