"""Sentence boundaries for spoken Japanese.

spaCy imports this package for every pipeline, so the names in __init__.pyi load on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.2.0"
