"""nbgrader's step that runs a notebook, made to outlast a cell that never ends or that kills the kernel.

nbgrader itself interrupts such a cell, and gives the whole notebook up if that fails. It also gives full
marks to a test cell with no output, and none to one in which a right answer prints a warning.
"""

import asyncio
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import CellExecutionComplete, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade
from traitlets import Unicode

from neurolab_ro.course.homework.hidden_tests import PASSED
from neurolab_ro.course.homework.marked_notebooks import VARIANT_PLACEHOLDER

STOPPED = "Stopped"
"""This is the name of the error that is recorded in a cell that cost its kernel."""
KERNELS_PER_TASK = 3
"""This limits the time for a notebook. An endless function may stop its cell, a trial of it, and its test."""
KEPT_OUTPUTS = 100
KEPT_CHARACTERS = 5000
"""A cell keeps at most so many outputs, and so much of each text, so that endless printing fills no disk."""
KERNEL_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PIP_NO_INDEX": "1"}
"""Several kernels share the cores. A line of `pip install` that was left in must not fetch anything."""


class _KernelLost(Exception):
    """The kernel has died, or must be killed."""


class ExecuteWithRestarts(Execute):
    """Runs a notebook. A cell that costs the kernel fails, and a new kernel runs all the other cells."""

    folder = Unicode(help="The folder in which the homework was set.").tag(config=True)

    _listener: asyncio.Task[Any] | None = None
    """This task takes in the outputs of the cell that is running."""

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> tuple[NotebookNode, Any]:
        self._settled: set[int] = set()  # These cells are not run again: finished tests, and stopped cells.
        tests = [cell for cell in nb.cells if is_grade(cell)]
        for _ in range(KERNELS_PER_TASK * len(tests) + 1):
            try:
                super().preprocess(nb, resources)
                break
            except _KernelLost:
                continue
        for test in tests:
            if not any(map(_is_verdict, test.outputs)):
                _record_stop(test, "The test did not run to its end.")
        return nb, resources

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        if index in self._settled:
            return cell, resources
        source = cell.source
        if is_grade(cell):
            self._settled.add(index)
            student = resources["nbgrader"]["student"]  # nbgrader takes this from the notebook's folder.
            cell.source = source.replace(VARIANT_PLACEHOLDER, f"{self.folder!r}, {student!r}")
        self._deadline = monotonic() + self.timeout
        try:
            return super().preprocess_cell(cell, resources, index)
        except (CellTimeoutError, DeadKernelError) as error:
            if isinstance(error, CellTimeoutError):
                _record_stop(cell, f"The code was still running after {self.timeout} s.")
            else:
                _record_stop(cell, "The code made Python crash.")
            self._settled.add(index)
            if self._listener is not None:  # It would go on, and fail aloud once the kernel is killed.
                self._listener.get_loop().call_soon_threadsafe(self._listener.cancel)
            raise _KernelLost from None
        finally:
            cell.source = source

    def process_message(
        self, msg: dict[str, Any], cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        """Take in one of the kernel's messages, and keep only the outputs that are wanted."""
        self._listener = asyncio.current_task()
        if monotonic() > self._deadline + 1:  # A flood of messages would keep the timeout from being noticed.
            raise CellExecutionComplete
        output = super().process_message(msg, cell, cell_index)
        if output is None:
            return None
        if not _is_verdict(output) and (is_grade(cell) or len(cell.outputs) > KEPT_OUTPUTS):
            cell.outputs.pop()
        for key in output.keys() & {"text", "evalue"}:
            output[key] = output[key][:KEPT_CHARACTERS]
        return output

    def _update_display_id(self, display_id: str, msg: dict[str, Any]) -> None:
        """Ignore an update of an earlier output, which may not have been kept."""

    def create_kernel_manager(self) -> Any:
        """Return a manager that starts this very Python, whichever kernels the lecturer has installed."""
        manager = super().create_kernel_manager()
        manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        return manager

    @contextmanager
    def setup_kernel(self, **options: Any) -> Iterator[None]:
        """Start the kernel in an empty folder, with the homework loaded, and away from the terminal."""
        module = "neurolab_ro.course.homework.hidden_tests"
        preparation = f"import importlib; importlib.import_module({module!r}).prepare_kernel({self.folder!r})"
        self.extra_arguments = [f"--IPKernelApp.code_to_run={preparation}"]
        with TemporaryDirectory(ignore_cleanup_errors=True) as empty_folder:
            environment = os.environ | KERNEL_ENVIRONMENT | {"IPYTHONDIR": empty_folder}
            silence = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with super().setup_kernel(cwd=empty_folder, env=environment, **silence):
                yield


def _is_verdict(output: NotebookNode) -> bool:
    """Tell whether an output is an error, or the sign of a test that has passed."""
    return output.output_type == "error" or PASSED in output.get("metadata", {})


def _record_stop(cell: NotebookNode, reason: str) -> None:
    cell.outputs.append(new_output("error", ename=STOPPED, evalue=reason, traceback=[reason]))
