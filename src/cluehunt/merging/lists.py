"""Takes in another campaign's named lists.

A list makes our finds less new, which is the cautious side, so every list comes along. A claim that
some moves were run makes a hunt skip work, and cannot be checked, so it comes along only on trust.
"""

from functools import partial
from itertools import chain

from cluehunt.campaign.lists import NewList, add_list, has_list, keys_of_list
from cluehunt.campaign.schema import ListKind
from cluehunt.campaign.store import Store


def add_lists(store: Store, trust: bool) -> tuple[list[int], list[str]]:
    """Returns the ids of the lists added, and the names of those whose claims were left out."""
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
