"""Notes what an SConstruct looks at while it is read, so that the tool knows when to read it again."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Iterator
from types import FrameType
from typing import Any

import SCons
import SCons.Node.FS

# They differ from shell to shell, and a script that copies the whole environment reads them too.
NOISY_VARIABLES = ("_", "OLDPWD", "PWD", "SHLVL")
SHELL = ("cmd", "/c") if os.name == "nt" else ("sh", "-c")
# Python has no audit event for these. On Windows, those of `os.path` ask the system without calling `os.stat`.
FILE_TESTS = ((os, ("stat", "lstat", "access")), (os.path, ("exists", "lexists", "isfile", "isdir", "islink")))
SCONS_DIR = os.path.dirname(SCons.__file__)
# A second copy of SCons or Python would be found through PATH, which the tool watches.
UNWATCHED_DIRS = (SCONS_DIR, sysconfig.get_path("stdlib"), os.path.dirname(__file__), "/dev", "/proc", "/sys")
LIBRARY_CODE = (*(path + os.sep for path in UNWATCHED_DIRS), "<frozen")
TOOL_CODE = (os.path.join(SCONS_DIR, "Tool"), os.path.join(SCONS_DIR, "Platform"))


def callers() -> Iterator[Any]:
    frame: FrameType | None = sys._getframe(2)
    while frame:
        yield frame.f_code
        frame = frame.f_back


def is_housekeeping() -> bool:
    """Whether Python is looking for a module, or SCons for a tool or a name clash."""
    for code in callers():
        # `Execute` and the checks of `Configure` start their programs through these.
        if code.co_filename.startswith(SCONS_DIR) and ("spawn" in code.co_name or code.co_name.startswith("exec_")):
            continue
        if code.co_name in ("entry_exists_on_disk", "_fill_cache", "WhereIs") or code.co_filename.startswith(TOOL_CODE):
            return True
        if not code.co_filename.startswith(LIBRARY_CODE):
            return False
    return False


class Watcher:
    def __init__(self) -> None:
        self.inputs: set[tuple[str, str]] = set()
        self.outputs: set[str] = set()
        self.invocations: list[dict[str, Any]] = []
        self.first_variables = dict(os.environ)
        self.unrepeatable: str | None = None
        self.is_watching = True
        sys.addaudithook(self.audit)
        for module, names in FILE_TESTS:
            for name in names:
                setattr(module, name, self.watched_file_test(getattr(module, name)))
        get_variable = type(os.environ).__getitem__

        def watched_variable(environ: Any, name: Any) -> Any:
            if self.is_watching and isinstance(name, str) and name not in NOISY_VARIABLES:
                self.inputs.add(("variable", name))
            return get_variable(environ, name)

        type(os.environ).__getitem__ = watched_variable  # type: ignore[method-assign]

    def watched_file_test(self, file_test: Any) -> Any:
        def watched(*arguments: Any, **keywords: Any) -> Any:
            if self.is_watching and not is_housekeeping():
                self.add("kind", arguments[0] if arguments else keywords.get("path", keywords.get("s")))
            return file_test(*arguments, **keywords)

        for supported in (os.supports_dir_fd, os.supports_effective_ids, os.supports_fd, os.supports_follow_symlinks):
            if file_test in supported:
                supported.add(watched)
        return watched

    def stop(self) -> None:
        self.is_watching = False

    def add(self, aspect: str, path: Any) -> None:
        if not isinstance(path, int):
            self.inputs.add((aspect, os.path.abspath(os.fsdecode(path or "."))))

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_watching:
            return
        if event == "open" and not isinstance(arguments[0], int):
            if arguments[2] & (os.O_WRONLY | os.O_RDWR):
                self.outputs.add(os.path.abspath(os.fsdecode(arguments[0])))
            else:
                self.add("contents", arguments[0])
        elif event == "os.link":
            # This is how an SConscript gets into a variant directory. An editor may replace the original.
            self.add("contents", arguments[0])
            self.outputs.add(os.path.abspath(os.fsdecode(arguments[1])))
        elif event in ("os.listdir", "os.scandir") and not is_housekeeping():
            self.add("listing", arguments[0])
        elif event == "subprocess.Popen" and not is_housekeeping():
            self.add_invocation(*arguments[1:4])
        elif event == "os.system" and not is_housekeeping():
            self.add_invocation([*SHELL, arguments[0]], None, None)
        elif event == "os.spawn" and not is_housekeeping():
            self.add_invocation(arguments[2], None, arguments[3])

    def add_invocation(self, command: Any, directory: Any, variables: Any) -> None:
        # Listing the environment here is not the script reading it.
        self.is_watching = False
        own = {os.fsdecode(name): os.fsdecode(value) for name, value in (variables or os.environ).items()}
        self.is_watching = True
        changed = [name for name in {*own, *self.first_variables} if own.get(name) != self.first_variables.get(name)]
        is_line = isinstance(command, (str, bytes))
        self.invocations.append(
            {
                "words": os.fsdecode(command) if is_line else [os.fsdecode(word) for word in command],
                "dir": os.path.abspath(os.fsdecode(directory or ".")),
                "variables": {name: own.get(name) for name in changed},
            }
        )

    def add_node(self, node: Any, is_godot_cpp: bool) -> None:
        """For a node that SCons built, or built from."""
        if node.always_build:
            self.unrepeatable = f"{node} is always built"
        if isinstance(node, SCons.Node.FS.File) and not is_godot_cpp:
            if node.has_builder():
                self.outputs.add(node.abspath)
            else:
                self.add("contents", node.srcnode().abspath)

    def report(self, gen_dir: str | None) -> dict[str, Any]:
        for module in list(sys.modules.values()):
            if getattr(module, "__file__", None):
                self.add("contents", module.__file__)
        unwatched = tuple(path + os.sep for path in (*UNWATCHED_DIRS, gen_dir) if path)

        def matters(name: str) -> bool:
            return not (name + os.sep).startswith(unwatched) and "__pycache__" not in name

        inputs = sorted(entry for entry in self.inputs if matters(entry[1]) and entry[1] not in self.outputs)
        return {
            "inputs": inputs,
            "invocations": self.invocations,
            "outputs": sorted(filter(matters, self.outputs)),
            "unrepeatable": self.unrepeatable,
        }
