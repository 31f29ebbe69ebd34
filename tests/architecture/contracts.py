"""The import contracts that import-linter has no type for. `make lint` checks them."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from importlinter import Contract, ContractCheck, output

FEATURES = "firmware.features"
FOLDER = Path(__file__).parents[2] / "firmware/features"


def _constant(path, name):
    """The tuple that the module assigns to `name`. CPython cannot import the firmware."""
    for node in ast.parse(path.read_text()).body if path.exists() else ():
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name:
            return ast.literal_eval(node.value)
    return ()


def listed_features():
    return _constant(FOLDER.parent / "boot.py", "FEATURES")


def needs(feature):
    return _constant(FOLDER / feature / "declared.py", "NEEDS")


def _feature_of(module):
    return module.split(".")[2] if module.startswith(FEATURES + ".") else None


class _Listing(Contract):
    """A contract that is kept when `faults` finds none."""

    def check(self, graph, verbose):
        faults = sorted(self.faults(graph))
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)


class FeaturesApart(_Listing):
    """A feature imports only those in its NEEDS, which are attached before it. The core, none."""

    def faults(self, graph):
        listed = listed_features()
        for at, feature in enumerate(listed):
            for needed in set(needs(feature)) - set(listed[:at]):
                yield f"{feature} needs {needed}, which must stand above it in FEATURES"
        for module in graph.modules:
            feature = _feature_of(module)
            allowed = {None, feature, *(needs(feature) if feature else ())}
            for imported in graph.find_modules_directly_imported_by(module):
                if _feature_of(imported) not in allowed:
                    yield f"{module} -> {imported}"


class NoCircles(_Listing):
    """No module leads back to itself, not even under TYPE_CHECKING or inside a function."""

    def faults(self, graph):
        imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
        while True:
            try:
                TopologicalSorter(imports).prepare()
                return
            except CycleError as error:
                circle = error.args[1][::-1]
                imports[circle[0]].remove(circle[1])
                yield " -> ".join(circle)
