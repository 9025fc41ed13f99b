"""The orders of results. They stand apart so that `tussah --help` need not load NumPy."""

from typing import Literal, get_args

Sort = Literal["relevance", "price", "-price", "newest"]
SORTS: tuple[Sort, ...] = get_args(Sort)
