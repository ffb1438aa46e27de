"""Opening a campaign's directory: any number of readers, one writer."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cluehunt.campaign.connection import connect, create
from cluehunt.campaign.damage import Damage, explained
from cluehunt.campaign.schema import DATABASE
from cluehunt.campaign.store import Store
from cluehunt.errors import CampaignError
from cluehunt.system.files import locked

_LOCK = "campaign.lock"
_DRAFT = f"{DATABASE}.draft"
# What a hunt that was killed while starting may leave, and what file managers put anywhere.
_HARMLESS = {_LOCK, _DRAFT, f"{_DRAFT}-journal", ".DS_Store", "lost+found"}
_CHECKED_BYTES = 64 << 20
_QUICK_CHECK = "PRAGMA quick_check(1)"


def exists(directory: Path) -> bool:
    return (directory / DATABASE).exists()


@contextmanager
def reading(directory: Path) -> Iterator[Store]:
    """One consistent view of the campaign, even while a hunt runs."""
    with (
        explained(directory),
        closing(Store(connect(directory, writing=False))) as store,
    ):
        yield store


@contextmanager
def writing(directory: Path, prepare: Callable[[Store, bool], None]) -> Iterator[Store]:
    """Lock the campaign, making it if need be, and run `prepare(store, is_new)` as one change."""
    _check_usable(directory)
    busy = "another hunt is running there; stop it first, or watch it with `cluehunt status`"
    with explained(directory), locked(directory, _LOCK, busy):
        is_new = not exists(directory)
        if is_new:
            _create(directory, prepare)
        with closing(Store(connect(directory, writing=True))) as store:
            if not is_new:
                with store.transaction():
                    prepare(store, False)
            yield store


def _check_usable(directory: Path) -> None:
    """Refuse a damaged campaign, and a place that holds something else, before writing there."""
    if exists(directory):
        with reading(directory) as store:
            return _check_pages(store, directory / DATABASE)
    if directory.exists() and not directory.is_dir():
        raise CampaignError(f"{directory}: not a campaign: it is a file; name a directory")
    if directory.exists() and any(path.name not in _HARMLESS for path in directory.iterdir()):
        cause = "it holds other files; name a new or empty directory"
        raise CampaignError(f"{directory}: not a campaign: {cause}")


def _check_pages(store: Store, path: Path) -> None:
    """Check a file before a hunt writes to it. A large one is only checked as it is read."""
    if path.stat().st_size <= _CHECKED_BYTES and list(store.scan(_QUICK_CHECK)) != [[("ok",)]]:
        raise Damage("some of its pages are malformed")


def _create(directory: Path, prepare: Callable[[Store, bool], None]) -> None:
    """The file gets its name only with its seeds in it, so no crash leaves half a campaign."""
    draft = directory / _DRAFT
    for leftover in (draft, directory / f"{_DRAFT}-journal"):
        leftover.unlink(missing_ok=True)
    with closing(Store(create(draft))) as store, store.transaction():
        prepare(store, True)
    draft.rename(directory / DATABASE)
