"""Classes made at run time and generated as source."""

import sys
import types

import pytest
from harness import ROOT
from muster import Concepts, command, generate
from muster.concepts import by_subject, class_name, classes_in
from muster.plain import from_plain, to_plain

AWKWARD = (
    r"""
version: 1
enums:
  mood: [calm, "None"]
concepts:
  3d-point:
    doc: 'A "quoted" \ text with """
    + '"""'
    + r""" in it, "to the end"'
    fields:
      from: {type: vec3, default: [1, 2, 3]}
      top-speed: {type: real, optional: true}
      list: {type: list, of: mood, default: [calm]}
  file-set:
    performatives: [inform]
    fields:
      points: {type: map, of: 3d-point, default: {a: {top-speed: 2}}}
      why: {type: reason, default: {text: none}}
      extra: {type: any, default: {a: [1, true]}}
  any-thing: {}
"""
)


def load(source):
    module = sys.modules["generated"] = types.ModuleType("generated")
    exec(source, vars(module))
    return module


@pytest.fixture
def awkward(cli):
    cli.write("awkward.yaml", AWKWARD)
    return command.ask("ontology", "--scenario", str(cli.scenario({}, ontologies=["awkward.yaml"])))


@pytest.fixture(params=["made at run time", "generated"])
def concepts(request, awkward):
    return Concepts(
        awkward, by_subject(classes_in(load(generate.source(awkward))) if request.param == "generated" else [])
    )


def test_awkward_names_and_defaults_give_what_the_file_says(concepts):
    content = concepts.FileSet()
    point = content.points["a"]
    assert (point.from_, point.top_speed, point.list_, content.why.text) == ((1, 2, 3), 2, ["calm"], "none")
    assert concepts["3d-point"]().top_speed is None
    assert concepts["3d-point"].__doc__ == 'A "quoted" \\ text with """ in it, "to the end"'
    assert to_plain(point, "point") == {"from": [1, 2, 3], "top-speed": 2, "list": ["calm"]}
    content.extra["a"].clear()
    assert concepts.FileSet().extra == {"a": [1, True]}


def test_each_example_of_the_ontology_survives_its_class(concepts, awkward):
    sendable = [description for description in awkward if description["performatives"]]
    assert {"file-set", "ping", "subscription"} <= {description["name"] for description in sendable}
    for description in sendable:
        concept = getattr(concepts, class_name(description["name"]))
        assert to_plain(from_plain(concept, description["example"], ""), "") == description["example"]


def test_misspelt_class_gets_a_hint(awkward):
    with pytest.raises(AttributeError, match='did you mean "Subscription"'):
        Concepts(awkward).Subscribtion()


def test_generated_core_module_is_current():
    remedy = "python3 -m muster.generate empty --core > new.py && mv new.py python/muster/core.py"
    current = generate.source(command.ask("ontology", "--scenario", "empty"), core=True)
    assert (ROOT / "python/muster/core.py").read_text() == current, remedy
