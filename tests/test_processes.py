import os
import stat
import time
from functools import partial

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
