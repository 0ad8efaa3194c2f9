"""Says where in the user's files a mistake lies."""

import ast
import inspect
import os
import sys
import traceback
import types
from typing import Any

from muster.errors import MusterError
from muster.model.code import is_packages_file, is_users_file


class LocatedError(MusterError):
    """Its text begins with a file and a line."""


def shown(path: str) -> str:
    """A notebook's cell is named as in its tracebacks."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if cell := shell and shell.compile.format_code_name(path):
        return " ".join(cell)
    near = os.path.relpath(path) if os.path.isabs(path) else path
    return path if near.startswith("..") else near


def at(file: str, line: int, text: str) -> LocatedError:
    return LocatedError(f"{shown(file)}:{line}: {text}" if line else f"{shown(file)}: {text}")


def at_function(function: Any, text: str) -> LocatedError:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return at(code.co_filename, code.co_firstlineno, text) if code else LocatedError(text)


def at_await(coroutine: Any, text: str) -> LocatedError | None:
    """At the user's innermost await, if it is suspended in any."""
    found = None
    while frame := getattr(coroutine, "cr_frame", None):
        file, coroutine = frame.f_code.co_filename, coroutine.cr_await
        found = at(file, frame.f_lineno, text) if is_users_file(file) else found
    return found


def at_class(kind: type, member: str | None, text: str) -> LocatedError:
    """Points at the line in a class that defines `member`, or at the class."""
    owner = next((base for base in kind.__mro__ if member in {**vars(base), **inspect.get_annotations(base)}), kind)
    try:
        file, (lines, first) = inspect.getfile(owner), inspect.getsourcelines(owner)
        (definition,) = ast.parse("if True:\n" + "".join(" " + line for line in lines)).body
    except (OSError, TypeError, SyntaxError):  # as for a class in a notebook
        declaration = vars(owner).get("__muster__")
        return at(declaration.origin[0], declaration.origin[1], text) if declaration else LocatedError(text)
    stores = (node for node in ast.walk(definition) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    methods = (node for node in ast.walk(definition) if isinstance(node, ast.FunctionDef) and node.name == member)
    found = [node.lineno for node in methods] + [node.lineno for node in stores if node.id == member]
    return at(file, first + found[0] - 2 if found else first, text)


def at_member(kind: type, name: str, text: str) -> LocatedError:
    member = inspect.unwrap(getattr(kind, name))
    return at_function(member, text) if inspect.isfunction(member) else at_class(kind, name, text)


def users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """From the user's first frame on, without this package's at the end."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [place for place, frame in enumerate(frames) if is_users_file(frame.filename)]
    return frames[own[0] : own[-1] + 1] if own else []


def is_refusal(error: BaseException) -> bool:
    """Whether this package has turned down what one line of the user's gave it. A traceback would add nothing."""
    if type(error) not in (TypeError, ValueError) or len(users_frames(error)) != 1:
        return False
    return is_packages_file(traceback.extract_tb(error.__traceback__)[-1].filename)


def locate(error: BaseException, text: str) -> LocatedError | None:
    """At the user's innermost frame, if the exception has passed through any."""
    frames = users_frames(error)
    return at(frames[-1].filename, frames[-1].lineno or 0, text) if frames else None


def users_traceback(error: BaseException) -> types.TracebackType | None:
    """Without the frames that led to the user's code."""
    step = error.__traceback__
    while step and not is_users_file(step.tb_frame.f_code.co_filename):
        step = step.tb_next
    return step or error.__traceback__
