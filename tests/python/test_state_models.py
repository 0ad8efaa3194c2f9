"""Saving the worlds of model files: the errors that their authors see, and the same bytes in every process."""

import linecache
import os
import runpy
import subprocess
import sys
import textwrap
import types

import pytest
from harness import BUILD
from muster import Body, MusterError
from muster.state import Store

MODEL = """\
import collections
class Node:
    pass
class Peer:
    def __hash__(self):
        return 1
    def join(self):
        self.group = frozenset([self])
        return self
class Closing:
    def __del__(self):
        pass
def nest(depth):
    return (nest(depth - 1),) if depth else ()
class Town:
    def setup(self, body):
        self.log = None
        body.plan = [1, 2]
        self.node = Node()
        class Inner: pass
        {line}
        self.last = 0
"""
LINE = MODEL.splitlines().index("        {line}") + 1


def complaint(namespace):
    store, town, body = Store(namespace), namespace["Town"](), Body("sheep-3", "sheep", None, 0, 0)
    town.setup(body)
    with pytest.raises(MusterError) as caught:
        store.save(town, (body,), None)
    getattr(town.log, "close", bool)()
    return str(caught.value)


@pytest.mark.parametrize(
    ("line", "path", "words"),
    [
        ("self.log = open(__file__)", "self.log", "an open file; keep its path"),
        ("body.plan.append(lambda: 1)", "sheep-3.plan[2]", "a lambda; write it as a def"),
        ("self.node.todo = {'a': (n for n in [1])}", "self.node.todo['a']", "a generator; keep a list"),
        ("self.seen = collections.defaultdict(lambda: 0)", "self.seen.default_factory", "a lambda"),
        ("self.names = dict().keys()", "self.names", "an iterator or a view"),
        ("self.inner = Inner()", "self.inner", "of the inner class Inner"),
        ("self.closing = Closing()", "self.closing", "of the type Closing, which has __del__"),
        ("self.nodes = {(1, Node())}", "self.nodes", "a set of Node objects, whose order depends on their addresses"),
        ("self.peer = Peer().join()", None, "a frozenset that one of its own members holds"),
        ("self.state = vars(body)", "self.state", "the vars() of another object"),
        ("self.deep = nest(300)", None, "nested more than 250 deep"),
    ],
)
def test_what_cannot_be_saved_is_one_line_with_its_place(tmp_path, monkeypatch, line, path, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "town.py").write_text(MODEL.format(line=line))
    text = complaint(runpy.run_path(str(tmp_path / "town.py")))
    assert text.startswith(f"town.py:{LINE}: {path} cannot be saved" if path else "town.py:")
    assert f"since it is {words}" in text and "\n" not in text and len(text) < 300


def test_a_notebooks_cell_has_lines_too(monkeypatch):
    source, namespace = MODEL.format(line="self.rule = lambda: 1"), {"__name__": "__main__"}
    monkeypatch.setitem(linecache.cache, "<cell 2>", (len(source), None, source.splitlines(True), "<cell 2>"))
    exec(compile(source, "<cell 2>", "exec"), namespace)
    assert complaint(namespace).startswith(f"<cell 2>:{LINE}: self.rule cannot be saved")


def test_the_bytes_depend_on_neither_the_hash_seed_nor_the_modules_name(tmp_path):
    program = """
        import enum, sys
        from muster.state import Store
        class Mood(enum.Enum):
            CALM, WILD = 1, 2
        class Town:
            pass
        store, town = Store(globals()), Town()
        town.words, town.other = set("a set of several words".split()), Town()
        town.mixed = {frozenset("abc"), (None, "x"), *Mood, 1.5}
        print(store.save(town, (), None).hex(), "numpy" in sys.modules)
    """
    (tmp_path / "town.py").write_text(textwrap.dedent(program))

    def printed(seed, *arguments):
        env = {**os.environ, "PYTHONHASHSEED": seed, "PYTHONPATH": str(BUILD / "share/muster/python")}
        return subprocess.check_output([sys.executable, *arguments], env=env, cwd=tmp_path, text=True)

    assert printed("1", "town.py") == printed("2", "-c", "import town")
    assert printed("3", "town.py").endswith(" False\n")


def test_a_librarys_object_is_saved_without_its_caches_and_made_without_its_code(tmp_path, monkeypatch):
    source = """
        import functools
        made = []
        class Graph:
            def __new__(cls):
                made.append(cls)
                return super().__new__(cls)
            def __setstate__(self, state):
                made.append(state)
            @functools.cached_property
            def nodes(self):
                return self.links.keys()
    """
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/some_graphs.py").write_text(textwrap.dedent(source))
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    library, store, town, copy = __import__("some_graphs"), Store({}), types.SimpleNamespace(), types.SimpleNamespace()
    town.graph = library.Graph()
    town.graph.links = {1: [2]}
    data = store.save(town, (), None)
    assert list(town.graph.nodes) == [1] and store.save(town, (), None) == data
    store.load(data, copy)
    assert (list(copy.graph.nodes), library.made) == ([1], [library.Graph])
    del sys.modules["some_graphs"]
    with pytest.raises(MusterError, match="needs 'some_graphs.Graph', which is not loaded"):
        store.load(data, copy)
    assert "some_graphs" not in sys.modules
