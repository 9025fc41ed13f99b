import os
import stat
import sys
import time
from functools import partial
from uuid import uuid4

import pytest

from tussah_core.processes import Job, Limits, Worker, WorkFailed, start_spare


def test_a_childs_standard_input_is_not_the_pipe_that_it_waits_on():
    """Or else loading NumPy would hang on Windows."""
    status = Job(partial(os.fstat, 0)).result.result(timeout=60)
    assert stat.S_ISCHR(status.st_mode)


def test_a_spare_child_has_loaded_its_module_and_keeps_its_time_limit():
    start_spare("colorsys")
    with Worker(partial, eval, limits=Limits(seconds=0.5)) as worker:
        is_loaded = "'colorsys' in __import__('sys').modules"
        assert worker.submit(is_loaded).result(timeout=60)
        time.sleep(0.7)  # The limit is on work, and not on waiting for it.
        assert worker.submit(is_loaded).result(timeout=60)
        with pytest.raises(WorkFailed, match=r"0\.5"):
            worker.submit("__import__('re').match('(a+)+b', 'a' * 99)").result(timeout=60)
        assert not worker.submit(is_loaded).result(timeout=60)  # A new child has taken over.


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not say why a process ended.")
def test_work_is_not_blamed_when_its_process_is_killed_once(tmp_path):
    def killed(times):
        """Code whose process is killed in its first runs."""
        count = tmp_path / uuid4().hex
        return (
            f"import os, signal; print(end='x', file=open({str(count)!r}, 'a'), flush=True)\n"
            f"if os.path.getsize({str(count)!r}) <= {times}: os.kill(os.getpid(), signal.SIGKILL)"
        )

    with Worker(partial, exec, limits=Limits()) as worker:
        first, second, always, last = [worker.submit(killed(n)) for n in (1, 1, 9, 0)]
        assert [work.exception(timeout=60) for work in (first, second, last)] == [None] * 3
        assert always.exception().code == "process.killed"
        # A crash is the work's own doing, even if the child is slow to end after it.
        crash = "import atexit, time; atexit.register(time.sleep, 60); raise SystemExit"
        assert worker.submit(crash).exception(timeout=60).code == "process.slow"
    with Worker(eval, f"exec({killed(1)!r}) or abs", limits=Limits()) as killed_while_loading:
        assert killed_while_loading.submit(-1).result(timeout=60) == 1
    job = Job(partial(exec, killed(1)), limits=Limits())
    assert job.result.exception(timeout=60) is None
