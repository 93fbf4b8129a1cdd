import inspect
import pkgutil
from importlib import import_module

import dreamkit


def test_every_signature_can_be_shown():
    """`help` and Jupyter's tooltips evaluate annotations, so each name in them must exist at run time."""
    names = [found.name for found in pkgutil.walk_packages(dreamkit.__path__, "dreamkit.")]
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    own = [each for m in modules for each in vars(m).values() if getattr(each, "__module__", None) == m.__name__]
    members = [member for each in own if inspect.isclass(each) for member in vars(each).values()]
    functions = list(filter(inspect.isfunction, own + members))
    assert len(functions) > 1000
    assert [f"{each.__module__}.{each.__qualname__}" for each in functions if not _has_signature(each)] == []


def _has_signature(function):
    try:
        return bool(inspect.signature(function))
    except NameError, TypeError, AttributeError:
        return False
