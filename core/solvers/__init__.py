"""The solvers by name. A new one is a file with a `SOLVER`, and a line here."""

from . import adam, auto, gd, lbfgs, minibatch, momentum, newton, sgd
from .base import Solver

SOLVERS: dict[str, Solver] = {
    "gd": gd.SOLVER,
    "sgd": sgd.SOLVER,
    "minibatch": minibatch.SOLVER,
    "momentum": momentum.SOLVER,
    "adam": adam.SOLVER,
    "newton": newton.SOLVER,
    "lbfgs": lbfgs.SOLVER,
    "auto": auto.SOLVER,
}
