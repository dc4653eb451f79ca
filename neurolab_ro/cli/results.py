"""Writing a command's results. A command replaces only files that it wrote and that nobody has changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click


@dataclass(frozen=True)
class Results:
    """The files that a command may write into `folder`. `source` is the file that it reads, if any."""

    folder: Path
    names: Sequence[str]
    source: Path | None = None
    advice: str = "Name another folder with --out"

    def check(self) -> None:
        """Stop unless every result can be written with no loss. A command calls this before its work."""
        from neurolab_ro.io.receipts import reason_to_keep
        from neurolab_ro.io.replacing import is_read_only

        nearest = next(folder for folder in (self.folder, *self.folder.parents) if folder.exists())
        if not nearest.is_dir():
            raise click.ClickException(f"{nearest} is a file, not a folder. {self.advice}.")
        if is_read_only(nearest):
            raise click.ClickException(f"The folder {nearest} is read-only. {self.advice}.")
        for name in self.names:
            path = self.folder / name
            if self.source and path.exists() and path.samefile(self.source):
                raise click.ClickException(f"The results would overwrite {self.source}. {self.advice}.")
            if reason := reason_to_keep(path):
                raise click.ClickException(
                    f"{path} {reason}, so it was kept and nothing was written. "
                    f"{self.advice}, or move that file away."
                )

    def write(self, contents: Mapping[str, bytes]) -> None:
        """Write these results by name, and remove any other result that an earlier run left."""
        from neurolab_ro.io.receipts import remove_with_receipt, write_with_receipts

        self.check()  # A file may have been edited while the command worked.
        files = {self.folder / name: content for name, content in contents.items()}
        write_with_receipts(files)
        for name in self.names:
            if name not in contents:
                remove_with_receipt(self.folder / name)
        click.echo(f"Wrote {', '.join(map(str, files))}")
