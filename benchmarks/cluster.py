"""Dask with two workers on this machine against the local pool, on a run of about 30 s."""

import tempfile
import time
from pathlib import Path

from distributed import LocalCluster

import tournaments
from benchmarks.rates import require
from tournaments.running.store import Store


def main() -> None:
    with tempfile.TemporaryDirectory() as home:

        def play(name: str, hands: int, cluster: str | None = None) -> tournaments.Result:
            out = Path(home, name)
            return tournaments.cash(
                "random@6", hands=hands, raw=True, seed=1, workers=2, cluster=cluster, out=out
            )

        hands = int(30 * 5e6 / play("trial", 5_000_000).play_seconds)
        local = play("local", hands)
        with LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster:
            # The scheduler runs in this process, so this is its time and the coordinator's.
            start = time.process_time()
            remote = play("cluster", hands, cluster.scheduler_address)
            spent = time.process_time() - start
        # The machine's speed drifts, so the local run is timed on both sides of the cluster's.
        seconds = (local.play_seconds + play("again", hands).play_seconds) / 2
        require(remote.standings == local.standings, "the standings are the same")
        with Store.open(remote.run) as store:
            batches = store.progress().batches
    each, lasts = spent / batches, 2 * seconds / batches
    print(
        f"Dask reaches {seconds / remote.play_seconds:.0%} of the local pool, over {seconds:.0f} s"
    )
    print(
        f"a batch plays for {1000 * lasts:.0f} ms and costs the coordinator and the scheduler {1000 * each:.1f} ms"
    )


if __name__ == "__main__":
    main()
