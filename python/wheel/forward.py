"""In a wheel, this is the `muster` that agents find on their PYTHONPATH. It gives way to the package itself.

The package lies in a site-packages, which must not go on that path: an agent may run in another Python, with libraries
of its own.
"""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

_site_packages = __file__
for _ in ["muster", "share", "muster", "python", "muster", "__init__.py"]:
    _site_packages = os.path.dirname(_site_packages)

_spec = PathFinder.find_spec(__name__, [_site_packages])
if _spec is None or _spec.loader is None:
    raise ModuleNotFoundError(f"{_site_packages} has no package {__name__}; install Muster again", name=__name__)
sys.modules[__name__] = module_from_spec(_spec)
_spec.loader.exec_module(sys.modules[__name__])
