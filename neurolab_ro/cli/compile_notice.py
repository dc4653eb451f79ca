"""Tell the user why a first run is slow."""

import click
from numba.core.event import Event, Listener, install_listener


class _CompileListener(Listener):
    """Prints one line when numba starts its first compilation."""

    has_printed = False

    def on_start(self, event: Event) -> None:
        if not self.has_printed:
            click.echo("Compiling the networks. This happens once; later runs start at once.", err=True)
        self.has_printed = True

    def on_end(self, event: Event) -> None:
        """Do nothing. numba requires every listener to have this method."""


def announce_compilation() -> None:
    """Print one line if anything has to be compiled between this call and the end of the command."""
    listening = install_listener("numba:compile", _CompileListener())
    click.get_current_context().with_resource(listening)
