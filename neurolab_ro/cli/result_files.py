"""Write a command's results. A command replaces only files that it wrote and that nobody has changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click


def out_option(default: str) -> Callable[..., Any]:
    """Return the decorator that gives a command the option --out, with this folder as its default."""
    return click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        default=default,
        show_default=True,
        help="Write the results into this folder.",
    )


def model_bytes(model: Any) -> bytes:
    """Return the content of the file that `model.save` writes."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "model.npz"
        model.save(path)
        return path.read_bytes()


@dataclass(frozen=True)
class ResultFiles:
    """The files, by their `names`, that a command may write into a `folder`."""

    folder: Path
    names: Sequence[str]
    source: Path | None = None
    """The command reads this file, so no result may overwrite it."""
    advice: str = "Name another folder with --out"
    """Every refusal offers this way out."""
    outdated: Sequence[str] = ()
    """A run with other options may have left these files. They are removed only if nothing is lost by it."""

    def check(self) -> None:
        """Stop unless every result can be written with no loss. A command calls this before its work."""
        self._check_folder()
        for name in self.names:
            self._check_file(self.folder / name)

    def write(self, contents: Mapping[str, bytes]) -> None:
        """Write these results by name, and remove any other result that an earlier run left."""
        from neurolab_ro.io.receipts import remove_with_receipt, write_with_receipts

        self.check()  # A file may have been edited while the command worked.
        contents_by_path = {self.folder / name: content for name, content in contents.items()}
        write_with_receipts(contents_by_path)
        for name in self.names:
            if name not in contents:
                remove_with_receipt(self.folder / name)
        paths = ", ".join(str(path) for path in contents_by_path)
        click.echo(f"Wrote {paths}")
        self._remove_outdated()

    def _remove_outdated(self) -> None:
        """Remove the unchanged results of an earlier run that would be taken for results of this one."""
        from neurolab_ro.io.receipts import reason_to_keep, remove_with_receipt

        for name in self.outdated:
            path = self.folder / name
            if path.exists() and not self._is_source(path) and not reason_to_keep(path):
                remove_with_receipt(path)
                click.echo(f"Removed {path}, which belonged to the results that were replaced.")

    def _is_source(self, path: Path) -> bool:
        return self.source is not None and path.exists() and path.samefile(self.source)

    def _check_folder(self) -> None:
        """Stop unless the folder can be written to, or can be made inside its nearest existing parent."""
        from neurolab_ro.io.replacing import is_read_only

        folder_and_parents = [self.folder, *self.folder.parents]
        nearest_existing = next(folder for folder in folder_and_parents if folder.exists())
        if not nearest_existing.is_dir():
            raise click.ClickException(f"{nearest_existing} is a file, not a folder. {self.advice}.")
        if is_read_only(nearest_existing):
            raise click.ClickException(f"The folder {nearest_existing} is read-only. {self.advice}.")

    def _check_file(self, path: Path) -> None:
        """Stop if writing this file would destroy the command's source or someone's work."""
        from neurolab_ro.io.receipts import reason_to_keep

        if self._is_source(path):
            raise click.ClickException(f"The results would overwrite {self.source}. {self.advice}.")
        reason = reason_to_keep(path)
        if reason:
            raise click.ClickException(
                f"{path} {reason}, so it was kept and nothing was written. "
                f"{self.advice}, or move that file away."
            )
