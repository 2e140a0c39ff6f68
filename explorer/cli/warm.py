"""`ctr-explorer warm`: fill the store with the runs that a class commonly asks for."""

import sys
import time
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from math import inf
from typing import Any

from explorer.cli.arguments import Given
from explorer.cli.output import progress_bars, say
from explorer.course.ahead import Planned, common_shapes, missing
from explorer.data import SOURCES, UPLOAD, load
from explorer.settings.kinds import Choice, Kind, Real
from explorer.settings.limits import MB
from explorer.text import Text, UserError
from explorer.training.options import BadValue, defaults
from explorer.training.pool import as_finished, workers_for
from explorer.training.request import Request
from explorer.training.run import Run
from explorer.training.store import Store

DATA = Choice(*(name for name in SOURCES if name != UPLOAD))
MINUTES = Real(0.0, 100_000.0)
LOGGED = 60  # CPU seconds between lines, where no terminal shows a bar


def _read(given: Given, name: str, kind: Kind, usual: Any) -> Any:
    try:
        return kind.read(given[name]) if name in given else usual
    except ValueError:
        raise BadValue(name, given[name], kind) from None


def run(given: Given, t: Text) -> None:
    data, allowed = _read(given, "data", DATA, None), 60 * _read(given, "minutes", MINUTES, inf)
    if data:
        load(defaults(data).data)  # it says why, if it cannot be had
    store, spent = Store(), 0.0
    with progress_bars() as bars:
        bars.add_task(t("cli.warm.planning"), total=None)
        if bars.disable:
            print(t("cli.warm.planning"), flush=True)
        plan = common_shapes(data)
    due = missing(plan, store)
    say(t("cli.warm.begun", ready=len(plan) - len(due), count=len(plan)))
    whole, done, told = sum(one.seconds for one in due), 0.0, 0.0

    def tell() -> None:
        counts = {"ready": len(plan) - len(missing(plan, store)), "count": len(plan)}
        size = store.nbytes / MB
        say(t("cli.warm.done", **counts, minutes=spent / 60, folder=store.folder, size=size))
        sys.stdout.flush()

    with suppress(KeyboardInterrupt), progress_bars() as bars:
        bar = bars.add_task(t("cli.warm.working"), total=1)
        with closing(_kept(due if allowed else [], store)) as kept:
            for one, spent in kept:
                if spent >= allowed:
                    break
                done += one.seconds
                bars.update(bar, completed=max(done / whole, spent / allowed))
                if bars.disable and spent > told + LOGGED:
                    told = spent
                    tell()
    tell()


def _kept(due: Sequence[Planned], store: Store) -> Generator[tuple[Planned, float], None, None]:
    """Each as it ends, with the CPU seconds so far. A worker is as busy as this process is."""
    data = {settings: load(settings) for settings in {one.data for one in due}}
    requests = [Request(data[one.data], one.model, one.train) for one in due]
    cores, start = 1 + workers_for(requests), time.process_time()
    with closing(as_finished(requests)) as outcomes:
        for n, outcome in outcomes:
            try:
                if isinstance(outcome, Run):  # else whoever asks for it is told why it fails
                    store.keep(requests[n], outcome)
            except OSError as error:
                place = {"path": store.folder, "reason": error.strerror}
                raise UserError("cli.error.cannot_write", **place) from error
            yield due[n], cores * (time.process_time() - start)
