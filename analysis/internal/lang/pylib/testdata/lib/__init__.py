from .names import TARGET as LABEL
from . import names
