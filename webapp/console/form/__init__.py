"""The topic file as a form."""
