"""The commands that list, copy and run the lessons."""

import runpy
from pathlib import Path

import click


@click.command()
@click.option(
    "--copy",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the lessons into this folder.",
)
@click.option("--notebooks", is_flag=True, help="Copy them as notebooks, not as scripts.")
@click.option(
    "--install-from",
    metavar="ADDRESS",
    help="Let the notebooks install the library, where it is missing, from this wheel or git+https URL.",
)
def lessons(folder: Path | None, notebooks: bool, install_from: str | None) -> None:
    """List the lessons in their order, or copy them to edit. Your own files are never overwritten."""
    from neurolab_ro.course import catalogue

    if install_from is not None and not notebooks:
        raise click.UsageError("Only a notebook can install the library. Add --notebooks.")
    if folder is None:
        if notebooks:
            raise click.UsageError("Say where the notebooks should go, with --copy FOLDER.")
        for title, entries in catalogue.parts().items():
            click.echo(title)
            for entry in entries:
                click.echo(f"  {entry.number:02}  {entry.title}")
        return

    was_written = list(catalogue.copy_lessons(folder, notebooks, install_from).values())
    message = f"Copied {was_written.count(True)} lessons into {folder}."
    if not all(was_written):
        message += f" {was_written.count(False)} were already there, and were left as they are."
    click.echo(message)


@click.command()
@click.argument("number")
def lesson(number: str) -> None:
    """Run the lesson that has this NUMBER, such as 04."""
    from neurolab_ro.cli.compile_notice import announce_compilation
    from neurolab_ro.course.catalogue import find_lesson

    entry = find_lesson(number)
    click.echo(f"Lesson {entry.number}. {entry.title}\nIts text is in {entry.path}\n")
    announce_compilation()
    runpy.run_path(str(entry.path), run_name="__main__")
