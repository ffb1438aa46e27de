"""Against a real scheduler and real workers, all on 127.0.0.1.

Starting a process costs more than most of these tests, so those over plain TCP share a cluster.
"""

import asyncio
import platform
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import dask
import numpy as np
import pytest
from distributed import Client
from tornado.tcpclient import TCPClient

import cluehunt
from campaigns import runs
from cluehunt import DaskScheduler, SchedulerError, campaign_status, export_campaign, run_hunt
from cluehunt.compute.dask import connection, executor, history, pool, scheduler, worker
from cluehunt.compute.selection import executor_for
from cluehunt.moves.near import Near
from cluehunt.moves.plus import Plus
from cluehunt.moves.walk import Steering, Stretch, Tree, fingerprints_of
from cluehunt.moves.wanted import wanted_from
from dask_cluster import Cluster, make_certificate
from helpers import HARD, SEEDS, SPARSE, lines, snapshot, wait_until
from posix_tools import KILLED, needs_linux, needs_posix
from scripted_rater import command as rater_command
from tcp_relay import Relay

SMALL = {"seeds": SEEDS[:4], "moves": "39:1,38:1,twins", "min_clues": 38}
ENDLESS = {"seeds": [SPARSE], "moves": "22:6"}
ONE = cluehunt.as_batch(SEEDS[:1])


def with_known_fingerprint(code=""):
    """Code for another process, which spares it the workload. One shared worker does run that."""
    patch = f"worker.run_workload = lambda _: {worker.fingerprint()!r}"
    return f"from cluehunt.compute.dask import worker\n{patch}\n{code}"


def stalling():
    """Options for a worker that ends only its first batch, so that others stay in flight."""
    code = """
from concurrent.futures import Future
from cluehunt.compute.threads import ThreadExecutor

class Stalling(ThreadExecutor):
    turns = iter([True])

    def submit(self, *arguments, alone):
        return super().submit(*arguments, alone=alone) if next(self.turns, False) else Future()

worker.ThreadExecutor = Stalling
"""
    return "--preload", with_known_fingerprint(code)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker(memory="2GB")
        cluster.add_worker("--preload", with_known_fingerprint(), memory="6GB", nanny=True)
        with all_joined(cluster):
            pass
        yield cluster


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(pool, "_POLL_SECONDS", 0.1)


def connected(cluster):
    return executor_for(DaskScheduler(cluster.address), None, None)


@contextmanager
def all_joined(cluster):
    with connected(cluster) as workers:
        wait_until(lambda: workers.slots == 4)
        yield workers


@contextmanager
def hunting(*arguments):
    """A hunt as a process. It may wait for workers for ever, so a watchdog ends it."""
    code = with_known_fingerprint("""
from cluehunt.cli import main
from cluehunt.compute.dask import connection
connection.RECONNECT_SECONDS = 0.5
main()
""")
    command = [sys.executable, "-c", code, "hunt", *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as hunt:
        watchdog = threading.Timer(120, hunt.kill)
        watchdog.start()
        try:
            yield hunt
        finally:
            watchdog.cancel()
            hunt.kill()


@contextmanager
def patched(run, code):
    """Run `code` where `run` does, and undo what it does to the module `worker` afterwards."""
    prelude = (
        "import sys, cluehunt.compute.dask.worker as worker; sys.kept = worker, {**vars(worker)}"
    )
    undo = "import sys; w, names = sys.kept; vars(w).update(names); sys.modules[w.__name__] = w"
    run(exec, f"{prelude}; {code}", {})
    try:
        yield
    finally:
        run(exec, undo, {})


def read_until(process, words):
    assert any(words in line for line in process.stderr), f"it never said {words!r}"


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address, set_as_default=False) as client:
        yield client


def busy_threads(client):
    """Those inside a task, even a cancelled one."""
    return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


def script(steps):
    """A move for the workers, which cannot import the tests: it travels as code."""

    class Script:
        def __reduce__(self):
            return eval, (f"lambda batch, context: {steps}",)

    return Script()


# Its outcome tells the memory that it was given.
TELL_MEMORY = "context.outcome(batch, batch[:, 0].astype(int) * 0 + context.memory, batch[:0, 0])"


def test_a_hunt_over_tls_loses_nothing_with_a_worker_or_the_scheduler(tmp_path, run):
    directory, tls = tmp_path / "campaign", make_certificate(tmp_path, "ours")
    options = [directory, "--moves", SMALL["moves"], "--min-clues", 38]
    run_hunt(directory, seconds=0, **SMALL)
    with (
        Cluster(tmp_path, tls) as cluster,
        hunting(*options, "--scheduler", cluster.address, *tls) as hunt,
    ):
        read_until(hunt, f"waiting for a worker to join {cluster.address}")
        first = cluster.add_worker(*stalling())
        read_until(hunt, "worker tls://127.0.0.1:")
        wait_until(lambda: runs(directory))
        before = runs(directory)
        first.kill()
        read_until(hunt, "has left; workers: 0")
        # There is no room for a new batch, so only one that was lost can add to the runs.
        second = cluster.add_worker(*stalling())
        read_until(hunt, "has joined; workers: 1")
        wait_until(lambda: runs(directory) > before)
        seen = export_campaign(directory)
        cluster.scheduler.kill()
        message = hunt.stderr.read()
        assert hunt.wait() == 1
        second.wait(60)
    assert f"cluehunt: lost the scheduler at {cluster.address}" in message
    assert f"--min-clues 38 --scheduler {cluster.address} --tls-ca-file" in message
    assert "Traceback" not in message
    assert any(campaign_status(directory).queues.values())
    assert set(map(bytes, seen)) <= set(map(bytes, export_campaign(directory)))
    assert run("hunt", *options).status == 0
    run_hunt(tmp_path / "local", **SMALL)
    assert np.array_equal(export_campaign(directory), export_campaign(tmp_path / "local"))


def test_tls_lets_in_only_those_with_a_signed_certificate(tmp_path, run, monkeypatch):
    ours, theirs = make_certificate(tmp_path, "ours"), make_certificate(tmp_path, "theirs")
    with Cluster(tmp_path, ours) as cluster:
        assert run("near", "--minus", 1, "--scheduler", cluster.address, *ours).status == 0
        monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.3)
        for options in (
            [cluster.address, *theirs],
            [cluster.address, *ours[:2], *theirs[2:]],
            [cluster.address.replace("tls", "tcp")],
        ):
            result = run("near", "--minus", 1, "--scheduler", *options, stdin=SEEDS[0])
            assert (result.status, result.out) == (1, "")
            assert "cannot connect to the scheduler" in result.err


def test_a_connection_that_dask_has_abandoned_is_closed_at_the_end():
    async def connect_and_forget(port):
        return await TCPClient().connect("127.0.0.1", port)

    with socket.create_server(("127.0.0.1", 0)) as server:
        with executor._quiet_event_loop() as loop:
            connecting = connect_and_forget(server.getsockname()[1])
            stream = asyncio.run_coroutine_threadsafe(connecting, loop).result()
            assert stream.socket.fileno() >= 0
        wait_until(lambda: stream.socket.fileno() < 0, 20)


def test_every_command_gives_what_threads_give(cluster, run, tmp_path):
    def results(name, *options):
        seeds = {"stdin": lines(*SEEDS[:2])}
        near = run("near", "--minus", 2, *options, **seeds)
        ladder, campaign = tmp_path / name / "ladder", tmp_path / name / "campaign"
        climb = run("climb", ladder, "--seed", "-", "--floor", 38, "--passes", 1, *options, **seeds)
        hunt = run("hunt", campaign, "--seed", "-", "--moves", "39:1,38:swaps", *options, **seeds)
        for result in (near, climb, hunt):
            assert result.status == 0
            assert ("has joined" in result.err) == bool(options)
        lists = {path.name: path.read_text() for path in ladder.glob("3*")}
        return near.out, lists, run("export", campaign).out

    local = results("local")
    assert all(local)
    assert results("remote", "--scheduler", cluster.address) == local


def test_a_walk_runs_on_the_workers(cluster, tmp_path):
    options = {"seeds": SEEDS[:3], "moves": "walk", "until": 39}
    status = run_hunt(tmp_path, scheduler=DaskScheduler(cluster.address), **options).status
    assert status.moves["walk"].finds[39] == status.new[39] > 0
    assert (cluehunt.check(export_campaign(tmp_path)) == cluehunt.Verdict.MINIMAL).all()


def test_every_worker_learns_a_long_log_and_then_each_addition(cluster):
    roots = Tree.of_roots(cluehunt.as_batch(SEEDS[:3]))
    fingerprints, others = fingerprints_of(roots.nodes), np.arange(1 << 20, dtype=np.uint64)

    def first_steps():
        stretch = Stretch(Steering(), roots, 37.4, 0, stepped_on, wanted_from(39, 1), 0, 100)
        futures = [workers.submit(stretch, ONE[:0]) for _ in range(4)]  # Two for each worker.
        return [future.result().fingerprints.tolist() for future in futures]

    with all_joined(cluster) as workers:
        stepped_on = workers.new_filter(64 << 20)
        stepped_on.add(np.append(others * np.uint64(0x9E3779B97F4A7C15), fingerprints[2]))
        assert first_steps() == [[fingerprints[1]]] * 4
        stepped_on.add(fingerprints[1:2])
        assert first_steps() == [[fingerprints[0]]] * 4


def test_the_functions_take_a_scheduler(cluster, tmp_path, caplog):
    caplog.set_level("INFO", "cluehunt")
    remote = {"scheduler": DaskScheduler(cluster.address.removeprefix("tcp://"))}
    calls = [
        lambda name, **more: cluehunt.near(SEEDS[:1], minus=2, **more).tolist(),
        lambda name, **more: run_hunt(tmp_path / f"h{name}", **SMALL, **more).status.counts,
        lambda name, **more: cluehunt.climb(tmp_path / name, seeds=SEEDS[:1], floor=38, **more),
    ]
    for call in calls:
        caplog.clear()
        assert call("remote", **remote) == call("local")
        assert "has joined" in caplog.text


def interrupt(process):
    process.send_signal(signal.SIGINT)


@pytest.mark.parametrize(
    "stop", [pytest.param(interrupt, marks=needs_posix), subprocess.Popen.kill]
)
def test_stopping_a_hunt_stops_its_workers(cluster, client, tmp_path, stop):
    run_hunt(tmp_path, seconds=0, **ENDLESS)
    with hunting(tmp_path, "--moves", ENDLESS["moves"], "--scheduler", cluster.address) as hunt:
        wait_until(lambda: busy_threads(client))
        stop(hunt)
        _, message = hunt.communicate()
    assert hunt.returncode == (130 if stop is interrupt else KILLED)
    assert "Traceback" not in message
    wait_until(lambda: not busy_threads(client), 20)
    assert campaign_status(tmp_path).queues == {ENDLESS["moves"]: 1}


def test_the_end_of_the_time_stops_the_workers(cluster, client, tmp_path):
    busy = []
    result = run_hunt(
        tmp_path,
        **ENDLESS,
        seconds=2,
        scheduler=DaskScheduler(cluster.address),
        on_progress=lambda _: busy.append(busy_threads(client)),
    )
    assert result.ending == "time"
    assert any(busy)
    wait_until(lambda: not busy_threads(client), 20)


def test_a_batch_gets_half_of_its_workers_memory(cluster):
    with all_joined(cluster) as workers:

        def memories(alone):
            futures = [workers.submit(script(TELL_MEMORY), ONE, alone=alone) for _ in range(4)]
            return {int(future.result().sources[0]) for future in futures}

        assert memories(alone=False) == {10**9, 3 * 10**9}
        assert memories(alone=True) == {3 * 10**9}


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is about glibc's malloc")
def test_a_worker_under_a_nanny_reuses_its_memory(cluster, client):
    import resource

    def faults():
        usage = client.run(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_minflt)
        return sum(usage.values())

    subsets = cluehunt.minus(SEEDS[:1], 2)
    with all_joined(cluster) as workers:
        before = faults()
        workers.submit(Plus(1, multi=True), subsets, alone=True).result()
    assert faults() - before < 10 * len(subsets)


def test_a_batch_that_always_fails_ends_the_run(cluster, monkeypatch, caplog):
    monkeypatch.setattr(pool, "MOST_TRIES", 2)
    with connected(cluster) as workers:
        failing = workers.submit(script("1 / 0"), ONE)
        with pytest.raises(SchedulerError, match=r"failed 2 times.*ZeroDivisionError"):
            failing.result()
        assert len(workers.submit(Near(1), ONE).result().puzzles)
    assert "failed a batch: ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("worker.version = lambda: 'cluehunt 0.0.1'", "it runs cluehunt 0.0.1; install"),
        ("worker.fingerprint = lambda: 'other'", "its fingerprint is other"),
        ("sys.modules[worker.__name__] = None", "ModuleNotFoundError"),
    ],
)
def test_another_version_or_fingerprint_gets_no_work(cluster, client, caplog, fault, cause):
    def tasks_so_far():
        return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    before = tasks_so_far()
    with patched(client.run, fault), connected(cluster) as workers:
        waiting = workers.submit(Near(1), ONE)
        wait_until(lambda: "waiting for a worker" in caplog.text)
        assert not waiting.done()
    assert sum("gets no work" in note and cause in note for note in caplog.messages) == 2
    assert tasks_so_far() == before


def test_a_worker_that_changes_after_its_check_computes_nothing(cluster, client, caplog):
    with all_joined(cluster) as workers, patched(client.run, "worker.fingerprint = lambda: 'x'"):
        waiting = workers.submit(Near(1), ONE)
        wait_until(lambda: "waiting for a worker" in caplog.text)
        assert not waiting.done()
    assert caplog.text.count("it is no longer the worker that was checked") == 2


def test_a_scheduler_with_another_version_is_refused(cluster, client, run):
    with patched(client.run_on_scheduler, "worker.version = lambda: 'cluehunt 0.0.1'"):
        result = run("near", "--minus", 1, "--scheduler", cluster.address, stdin=SEEDS[0])
    assert result.status == 1
    assert "runs cluehunt 0.0.1; install" in result.err


def test_a_search_keeps_its_results_when_the_scheduler_is_lost(cluster, run, tmp_path, monkeypatch):
    async def watch_for_a_while(*arguments):
        watching = asyncio.create_task(watch(*arguments))
        while len(done) < 3:
            await asyncio.sleep(0.01)
        watching.cancel()
        raise TimeoutError

    async def run_only_three(*arguments):
        if not next(turns, 0):
            await asyncio.Event().wait()
        done.append(outcome := await run_batch(*arguments))
        return outcome

    watch, run_batch, turns, done = pool.WorkerPool.watch, pool.WorkerPool.run, iter([1, 2, 3]), []
    monkeypatch.setattr(pool.WorkerPool, "watch", watch_for_a_while)
    monkeypatch.setattr(pool.WorkerPool, "run", run_only_three)
    options = ["--minus", 1, "-o", tmp_path / "out", "--scheduler", cluster.address]
    result = run("near", *options, stdin=lines(*SEEDS))
    assert result.status == 1
    assert "lost the scheduler" in result.err
    assert "not complete" in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["out.partial"]
    assert (tmp_path / "out.partial").read_text()


def test_a_hunt_goes_on_when_its_connection_is_broken_and_comes_back(
    cluster, tmp_path, caplog, monkeypatch
):
    def restart_the_router(status):
        if status.counts.get(38) and not restarts:
            relay.stop()
            restarts.append(any(campaign_status(tmp_path / "remote").queues.values()))
            wait_until(lambda: "has broken; trying again for 30 s" in caplog.text)
            relay.start()

    monkeypatch.setattr("cluehunt.hunt.runner._PROGRESS_SECONDS", 0)
    restarts, hunt = [], SMALL | {"moves": "39:2,38:1,twins"}
    with Relay(cluster.address) as relay:
        remote = {"scheduler": DaskScheduler(relay.address), "on_progress": restart_the_router}
        assert run_hunt(tmp_path / "remote", **hunt, **remote).ending == "closed"
    assert restarts == [True]
    run_hunt(tmp_path / "local", **hunt)
    assert np.array_equal(export_campaign(tmp_path / "remote"), export_campaign(tmp_path / "local"))


@needs_linux
def test_both_ends_of_each_connection_wait_ten_minutes_for_a_silent_network(cluster, client):
    def seconds(*connections):
        option = socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT
        return [each.comm.stream.socket.getsockopt(*option) / 1000 for each in connections]

    with all_joined(cluster) as workers:
        assert seconds(workers._pool._client.scheduler_comm) == [600]
        on_workers = client.run(lambda dask_worker: seconds(dask_worker.batched_stream))
        assert list(on_workers.values()) == [[600], [600]]
        on_scheduler = client.run_on_scheduler(
            lambda dask_scheduler: seconds(
                *dask_scheduler.stream_comms.values(), *dask_scheduler.client_comms.values()
            )
        )
        assert set(on_scheduler) == {600}
    assert dask.config.get("distributed.comm.timeouts.tcp") == "30s"


def test_the_scheduler_keeps_nothing_for_each_batch(cluster, client, monkeypatch):
    def kept(dask_scheduler):
        spans = dask_scheduler.extensions["spans"].spans.values()
        return [(len(span.groups), len(span.metadata["collections"])) for span in spans]

    monkeypatch.setattr(history, "_TRIM_SECONDS", 0.05)
    with all_joined(cluster) as workers:
        for _ in range(10):
            workers.submit(Near(1), ONE).result()
        wait_until(lambda: client.run_on_scheduler(kept) == [(1, 0)], 20)


def test_plain_tcp_off_loopback_needs_insecure(cluster, run, tmp_path, monkeypatch):
    # No test may aim at another host, so 127.0.0.1 stands in for one.
    monkeypatch.setattr(scheduler, "_is_loopback", lambda _: False)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        for command in (
            ["hunt", tmp_path / "a"],
            ["climb", tmp_path / "b"],
            ["near", "--minus", 1],
        ):
            result = run(*command, "--scheduler", address)
            assert result.status == 2
            assert "--insecure" in result.err
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert not snapshot(tmp_path)
    options = ["--minus", 0, "--plus", 0, "--bare", "--scheduler", cluster.address, "--insecure"]
    assert run("near", *options, stdin=SEEDS[0]).out == lines(SEEDS[0])


def test_a_worker_on_plain_tcp_off_loopback_gets_no_work(cluster, monkeypatch, caplog):
    monkeypatch.setattr(pool, "is_exposed", lambda _: True)
    with connected(cluster):
        wait_until(lambda: "waiting for a worker" in caplog.text)
    assert caplog.text.count("gets no work: it is on the network over plain TCP") == 2


def test_hard_hunts_run_on_the_workers(cluster, tmp_path):
    hunt = {"goal": "hard", "seeds": HARD[9], "moves": "expand,twins"}
    for name, rater in (("own", None), ("outside", rater_command("serate"))):
        there, here = tmp_path / f"{name}-there", tmp_path / f"{name}-here"
        run_hunt(there, **hunt, rater=rater, scheduler=DaskScheduler(cluster.address))
        run_hunt(here, **hunt, rater=rater)
        theirs, ours = cluehunt.export_scores(there), cluehunt.export_scores(here)
        assert np.array_equal(theirs.puzzles, ours.puzzles)
        assert theirs.scores == ours.scores != []


@pytest.mark.parametrize(
    ("hunt", "until"),
    [({"symmetry": "diagonal"}, 37), ({"symmetry": "half-turn", "goal": "low"}, 20)],
)
def test_symmetric_hunts_run_on_the_workers(cluster, tmp_path, hunt, until):
    remote = {"scheduler": DaskScheduler(cluster.address), "seconds": 300}
    assert run_hunt(tmp_path, **hunt, **remote, until=until).ending == "until"
    assert cluehunt.select(cluehunt.export_campaign(tmp_path), symmetry=hunt["symmetry"]).all()
