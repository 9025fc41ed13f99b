"""The work that users start: crawls, reprocessing, ranking and the schedule."""
