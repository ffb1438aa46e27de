"""The lists that a campaign has been given, and the removal of one that was a mistake."""

import logging
import os
from functools import partial
from pathlib import Path

from cluehunt.arguments import checked
from cluehunt.campaign.directory import read, writing
from cluehunt.campaign.lists import CampaignList, all_lists, remove_list
from cluehunt.campaign.schema import ListKind
from cluehunt.campaign.store import Store
from cluehunt.core.wording import counted
from cluehunt.errors import InputError

_log = logging.getLogger("cluehunt")


@checked
def campaign_lists(
    directory: str | os.PathLike[str], *, remove: str | None = None
) -> list[CampaignList]:
    """Returns the seed, known and searched lists of the campaign in `directory`.

    Each is a `CampaignList`, and they come in the order in which they were added. `remove` names a
    known or searched list to take out first. Finds that no other list holds are then new again, and
    moves that were skipped only because of that list wait to be run.

    Raises `InputError` if `remove` names a seed list or no list. Raises `CampaignError` if
    `directory` holds no readable campaign, or if `remove` is given while a hunt is running there.
    """
    path = Path(directory)
    if remove is not None:
        # Check the name read-only first, so that a wrong name does not even migrate the campaign.
        read(path, partial(_id_of_removable, path, remove))
        with writing(path, lambda *_: None) as store, store.transaction():
            before = _new_finds(store)
            remove_list(store, _id_of_removable(path, remove, store))
            regained = _new_finds(store) - before
        finds = counted(regained, "find is", "finds are")
        _log.info("the list %r is removed, and %s new again", remove, finds)
    return list(read(path, all_lists).values())


def _id_of_removable(path: Path, name: str, store: Store) -> int:
    lists = all_lists(store)
    removable = {one.name: id_ for id_, one in lists.items() if one.kind != ListKind.SEED}
    if name in removable:
        return removable[name]
    if any(one.name == name for one in lists.values()):
        raise InputError(f"{path}: {name!r} is a seed list, and stays because lineages start there")
    others = ", ".join(map(repr, removable)) or "none"
    raise InputError(f"{path}: it has no list {name!r}; those that can be removed are: {others}")


def _new_finds(store: Store) -> int:
    return sum(counts.new for counts in store.sizes().values())
