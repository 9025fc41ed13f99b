"""The commands, found by `tussah.cli`.

Each imports what it needs inside its function, so that `tussah --help` starts at once.
"""
