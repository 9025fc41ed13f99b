"""The embedded engine: a Whoosh index, searched with NumPy.

Whoosh keeps the term dictionary, postings, segments, deletions and table of contents. Its own
searcher is slow and can give wrong results, so postings are read into arrays and scored here.
"""

import warnings

# Python warns about Whoosh's old syntax whenever it has to compile it.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=".*whoosh")
