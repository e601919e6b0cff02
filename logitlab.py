"""Logit Lab: watch logistic regression learn. The library is `logitlab.core`."""

from pathlib import Path

# In a checkout, this makes the folders beside it importable under the name that they have once
# installed, where this file is the package's __init__.py.
__path__ = [str(Path(__file__).parent)]
