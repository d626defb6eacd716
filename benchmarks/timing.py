"""Time one of our calls beside its peers, counting only answers that match a reference."""

import time
import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Call = Callable[[], Any]

# A call counts only if its answer is this close to the reference, relative to the largest entry.
MATCH_TOLERANCE = 1e-6
ROUND_COUNT = 3
ROUND_SECONDS = 0.06
# NumPy, SciPy and scikit-learn each have a thread pool that spins for a while after a call.
PAUSE_SECONDS = 0.1
# A peer whose trial run takes longer than this is not run again.
MAX_REPEATED_SECONDS = 1.0


class Case(NamedTuple):
    """Our call, and each peer's calls from the loosest tolerance to the tightest."""

    call: Call
    peers: Mapping[str, Sequence[Call]]
    reference: Any = None  # by default, our own answer


class Timing(NamedTuple):
    """Our best time, and that of the fastest peer."""

    seconds: float
    peer: str
    peer_seconds: float

    @property
    def ratio(self) -> float:
        """The peer's time divided by ours."""
        return self.peer_seconds / self.seconds


def values_match(actual: Any, expected: Any) -> bool:
    """Return whether two answers agree to MATCH_TOLERANCE."""
    actual, expected = (np.asarray(value, dtype=float).ravel() for value in (actual, expected))
    return bool(np.abs(actual - expected).max() <= MATCH_TOLERANCE * np.abs(expected).max())


def time_call(call: Call) -> tuple[Any, float]:
    """Return the result of one call, and its duration in seconds."""
    start = time.perf_counter()
    result = call()
    return result, time.perf_counter() - start


def find_matching_call(
    calls: Sequence[Call], reference: Any, timeout: float
) -> tuple[Call, float] | None:
    """Return the first call whose answer matches, with its duration, unless one times out."""
    for call in calls:
        result, seconds = time_call(call)
        if seconds > timeout:
            break
        if values_match(result, reference):
            return call, seconds
    return None


def measure_round(call: Call, pause: bool) -> float:
    """Return the shortest of as many runs as fit in ROUND_SECONDS."""
    time.sleep(PAUSE_SECONDS * pause)
    times = [time_call(call)[1]]
    while sum(times) < ROUND_SECONDS:
        times.append(time_call(call)[1])
    return min(times)


def measure_case(case: Case) -> Timing:
    """Time our call and the peers in alternating rounds, and keep the minimum of each."""
    result, trial_seconds = time_call(case.call)
    reference = result if case.reference is None else case.reference
    if not values_match(result, reference):
        raise AssertionError("lectures_lib does not match the reference answer.")
    trials, timeout = {}, np.inf
    for name, calls in case.peers.items():
        if trial := find_matching_call(calls, reference, timeout):
            trials[name], timeout = trial, min(timeout, 2 * trial[1] + 0.1)
    if not trials:
        raise AssertionError("No peer matches the reference answer.")
    trials = {name: trial for name, trial in trials.items() if trial[1] < timeout}
    best = {name: seconds for name, (_, seconds) in trials.items()}
    pause = max(best.values()) > 1e-3  # shorter calls start no threads
    for _ in range(ROUND_COUNT):
        trial_seconds = min(trial_seconds, measure_round(case.call, pause))
        for name, (call, _) in trials.items():
            if best[name] < MAX_REPEATED_SECONDS:
                best[name] = min(best[name], measure_round(call, pause))
    fastest = min(best, key=best.__getitem__)
    return Timing(trial_seconds, fastest, best[fastest])


def measure_peak_bytes(call: Call) -> int:
    """Return the most memory that a call holds through Python or NumPy at any one time."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
