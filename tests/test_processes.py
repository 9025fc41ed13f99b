import os
import stat
from functools import partial

from tussah_core.processes import Job


def test_a_childs_standard_input_is_not_the_pipe_that_it_waits_on():
    """Or else loading NumPy would hang on Windows."""
    status = Job(partial(os.fstat, 0)).result.result(timeout=60)
    assert stat.S_ISCHR(status.st_mode)
