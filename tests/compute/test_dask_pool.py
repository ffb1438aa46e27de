"""Which worker gets which batch, with a stand-in for Dask's client. No test here opens a socket."""

import asyncio
from types import SimpleNamespace

import pytest

from cluehunt import SchedulerError
from cluehunt.compute.dask import pool

SMALL, LARGE = "tcp://127.0.0.1:1", "tcp://127.0.0.1:2"


class Remote(asyncio.Future):
    """A future as Dask's client gives it."""

    def release(self):
        pass


class Scene:
    """A pool, and its client. A batch is just a name, and ends only when the test says so."""

    status = "running"
    scheduler_comm = "the first connection"

    def __init__(self):
        self.memories = {}  # Of the workers that the scheduler lists, by address.
        self.paused = set()
        self.scheduler = SimpleNamespace(address="tcp://127.0.0.1:3", identity=self.identity)
        self.placed, self.remotes, self.runs = {}, {}, {}
        self.pool = pool.WorkerPool(insecure=False)
        self.watching = asyncio.create_task(self.pool.watch(self))

    async def then(self, *, start="", end="", join=(), leave=()):
        """Let these things happen, and say where each batch was last sent."""
        for name in start.split():
            self.runs[name] = asyncio.create_task(self.pool.run(None, name, name == "alone"))
        for name in end.split():
            self.remotes[name].set_result(f"outcome of {name}")
        for address in (*join, *leave):
            self.memories[address] = 0 if address in leave else 2 if address == LARGE else 1
        for _ in range(10):
            await asyncio.sleep(0)
        return self.placed

    async def identity(self, n_workers):
        listed = [address for address, memory in self.memories.items() if memory]
        states = {one: "paused" if one in self.paused else "running" for one in listed}
        return {"workers": {address: {"status": state} for address, state in states.items()}}

    async def run(self, _, workers):
        answer = {"version": "same", "fingerprint": "same", "threads": 1}
        return {address: answer | {"memory": self.memories[address]} for address in workers}

    def submit(self, _, move, name, *arguments, workers, pure):
        [self.placed[name]], self.remotes[name] = workers, Remote()
        return self.remotes[name]

    async def cancel(self, remotes):
        for remote in remotes:
            remote.set_exception(RuntimeError("cancelled"))


@pytest.fixture(autouse=True)
def no_delays(monkeypatch):
    monkeypatch.setattr(pool, "_POLL_SECONDS", 0)
    monkeypatch.setattr(pool, "version", lambda: "same")
    monkeypatch.setattr(pool, "fingerprint", lambda: "same")


async def with_a_batch_on_each():
    scene = Scene()
    await scene.then(join=[SMALL])
    await scene.then(join=[LARGE])
    assert await scene.then(start="a b") == {"a": SMALL, "b": LARGE}
    return scene


def test_batches_wait_for_room():
    async def play():
        scene = Scene()
        assert await scene.then(start="a b c") == {}
        assert await scene.then(join=[SMALL]) == {"a": SMALL, "b": SMALL}
        assert (await scene.then(join=[LARGE]))["c"] == LARGE

    asyncio.run(play())


def test_a_batch_that_is_alone_clears_only_the_largest_worker():
    async def play():
        scene = await with_a_batch_on_each()
        assert await scene.then(start="alone c d") == {"a": SMALL, "b": LARGE, "c": SMALL}
        assert (await scene.then(end="b"))["alone"] == LARGE
        assert "d" not in scene.placed
        assert (await scene.then(end="alone"))["d"] == LARGE

    asyncio.run(play())


def test_the_batches_of_a_worker_that_leaves_go_to_another():
    async def play():
        scene = await with_a_batch_on_each()
        await scene.then(start="alone")
        assert await scene.then(leave=[LARGE]) == {"a": SMALL, "b": SMALL}
        assert (await scene.then(end="a b"))["alone"] == SMALL
        assert scene.runs["b"].result() == "outcome of b"

    asyncio.run(play())


def test_a_worker_that_is_paused_gives_up_its_batches_until_it_resumes():
    async def play():
        scene = await with_a_batch_on_each()
        scene.paused = {LARGE}
        assert await scene.then() == {"a": SMALL, "b": SMALL}
        assert "c" not in await scene.then(start="c")
        scene.paused = set()
        assert (await scene.then())["c"] == LARGE

    asyncio.run(play())


def test_a_question_that_fails_in_an_outage_is_asked_again():
    async def unreachable(n_workers):
        raise OSError("Timed out trying to connect")

    async def play():
        scene = await with_a_batch_on_each()
        scene.scheduler.identity = unreachable
        await scene.then()
        assert not scene.watching.done()
        assert scene.pool.threads == 2
        scene.scheduler.identity = scene.identity
        assert await scene.then(leave=[LARGE]) == {"a": SMALL, "b": SMALL}

    asyncio.run(play())


def test_a_scheduler_that_stays_silent_is_given_up(monkeypatch):
    monkeypatch.setattr(pool, "SILENCE_SECONDS", 0.01)

    async def play():
        scene = Scene()
        scene.scheduler.identity = lambda n_workers: asyncio.Event().wait()
        with pytest.raises(TimeoutError):
            await scene.watching

    asyncio.run(play())


def test_a_batch_that_loses_six_workers_ends_the_run():
    async def play():
        scene = Scene()
        await scene.then(start="a")
        for _ in range(6):
            assert not scene.runs["a"].done()
            await scene.then(join=[SMALL])
            await scene.then(leave=[SMALL])
        with pytest.raises(SchedulerError, match=r"failed 6 times.*the worker went away"):
            scene.runs["a"].result()

    asyncio.run(play())
