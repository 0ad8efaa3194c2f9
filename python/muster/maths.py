"""Functions of `math` that give the same bits on every machine, and in C. Those of `math` and NumPy do not.

`math.sqrt`, `floor`, `ceil` and `fmod` are exact, and are not repeated here.
"""

from muster._native import acos as acos
from muster._native import asin as asin
from muster._native import atan as atan
from muster._native import atan2 as atan2
from muster._native import cbrt as cbrt
from muster._native import cos as cos
from muster._native import cosh as cosh
from muster._native import exp as exp
from muster._native import exp2 as exp2
from muster._native import expm1 as expm1
from muster._native import hypot as hypot
from muster._native import log as log
from muster._native import log1p as log1p
from muster._native import log2 as log2
from muster._native import log10 as log10
from muster._native import pow as pow
from muster._native import sin as sin
from muster._native import sinh as sinh
from muster._native import tan as tan
from muster._native import tanh as tanh
