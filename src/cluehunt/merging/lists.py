"""Takes in another campaign's named lists.

A list can only stop finds from counting as new, which errs on the side of caution, so every list is
taken. But a searched list also claims that some moves were run. That claim cannot be checked, and
it makes a hunt skip work, so without `trust` such a list is taken as a plain known list.
"""

from functools import partial
from itertools import chain

from cluehunt.campaign.lists import NewList, add_list, has_list, keys_of_list
from cluehunt.campaign.schema import ListKind
from cluehunt.campaign.store import Store


def add_lists(store: Store, trust: bool) -> tuple[list[int], list[str]]:
    """Adds the lists that we lack, and returns their ids and the names of the distrusted lists.

    A distrusted list is a searched list that is taken as a known list, because `trust` is false.
    """
    added, distrusted = [], []
    query = "SELECT id, name, kind, moves, files FROM their_named_lists ORDER BY id"
    for their_id, name, kind, moves, files in store.sql(query).fetchall():
        keys = partial(keys_of_list, store, their_id, "their_listed")
        claims = store.scan("SELECT key, move FROM their_claims WHERE list = ?", their_id)
        theirs = NewList(str(name), ListKind(kind), moves, keys, chain.from_iterable(claims), files)
        if theirs.kind == ListKind.SEARCHED and not trust and not has_list(store, theirs):
            distrusted.append(theirs.name)
            theirs = theirs.without_claims()
        if id_ := add_list(store, theirs):
            added.append(id_)
    return added, distrusted
