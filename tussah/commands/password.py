"""`tussah password`."""

import sys

import click


@click.command()
def password() -> None:
    """Set the password of the editors' console, and sign every editor out.

    It asks for the password, or reads it from a pipe.
    """
    from tussah_core.topic.home import Home
    from webapp.console.password import Password

    home = Home.find()
    if sys.stdin.isatty():
        typed = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        typed = sys.stdin.readline()
    Password(home).set(typed)
    click.echo("The password is set. Editors sign in at /admin/ of `tussah serve`.")
