"""Requests to other machines, and the rules that every one of them obeys."""
