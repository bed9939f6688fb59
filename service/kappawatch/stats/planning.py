"""How many items two raters must share to tell one kappa from another."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.special import ndtri

from kappawatch.stats.arrays import Floats
from kappawatch.stats.errors import PlanError

_SUM_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Plan:
    """`n` items that both raters label, or `n_with_dropout` to start with. τ is the largest √n · SE at each kappa."""

    n: int
    n_with_dropout: int
    n_unrounded: float
    tau0: float
    tau1: float


def sample_size(
    marginals: ArrayLike,
    kappa0: float,
    kappa1: float,
    *,
    alpha: float = 0.05,
    power: float = 0.8,
    two_sided: bool = True,
    dropout: float = 0.0,
) -> Plan:
    """Return the sample size of Flack, Afifi, Lachenbruch and Schouten (1988), for two raters and unweighted kappa.

    `marginals` are the category shares. The test rejects `kappa0` with this `power` when the truth is `kappa1`, which
    may be the lower one. Raises `PlanError`, naming the bound, for impossible inputs.

    >>> sample_size([0.4, 0.5, 0.1], 0.4, 0.6, power=0.95).n
    228
    """
    shares = _shares(marginals)
    chance = float(shares @ shares)
    lowest_kappa = (max(0.0, 2 * float(shares.max()) - 1) - chance) / (1 - chance)
    for name, kappa in (("kappa0", kappa0), ("kappa1", kappa1)):
        if not kappa < 1:
            raise PlanError(f"${name} must be below 1, not {kappa:g}")
        if kappa < lowest_kappa - 1e-12:
            raise PlanError(
                f"${name} must be at least {lowest_kappa:.6g}, the lowest kappa that these $marginals allow"
            )
    if abs(kappa1 - kappa0) < 1e-9:
        raise PlanError("$kappa0 and $kappa1 must differ")
    for name, level in (("alpha", alpha), ("power", power)):
        if not 0 < level < 1:
            raise PlanError(f"{name} must be above 0 and below 1, not {level:g}")
    if not 0 <= dropout < 1:
        raise PlanError(f"dropout must be at least 0 and below 1, not {dropout:g}")

    tau0 = _tau(shares, kappa0)
    tau1 = _tau(shares, kappa1)
    one_tail = alpha / 2 if two_sided else alpha
    # The difference of kappas that n items can detect is this over √n.
    detectable_difference = float(-ndtri(one_tail) * tau0 + ndtri(power) * tau1)
    if not 0 < detectable_difference < math.inf:
        raise PlanError(f"power {power:g} at alpha {alpha:g} gives no sample size; power must be well above alpha")
    unrounded = (detectable_difference / (kappa1 - kappa0)) ** 2
    n = math.ceil(unrounded)
    # In decimal fractions, because 136 / (1 − 0.32) is 200 but comes out just above it in floats.
    return Plan(n, math.ceil(n / (1 - Fraction(str(dropout)))), unrounded, tau0, tau1)


def _shares(marginals: ArrayLike) -> Floats:
    """Return the marginals as checked shares that sum to exactly 1."""
    try:
        shares = np.array(marginals, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise PlanError("$marginals must be a list of numbers") from error
    if shares.ndim != 1 or len(shares) < 2:
        raise PlanError("$marginals must give the shares of at least 2 categories")
    if not np.all((shares >= 1e-9) & (shares < 1)):
        raise PlanError("every marginal must be above 0 (at least 1e-9) and below 1")
    if abs(shares.sum() - 1) > _SUM_TOLERANCE:
        raise PlanError(f"$marginals must sum to 1, not {shares.sum():.7g}")
    return shares / float(shares.sum())


def _tau(shares: Floats, kappa: float) -> float:
    """Return the largest √n · SE of any table with these shares and this kappa, by a linear programme."""
    from scipy.optimize import linprog  # slow to import, and needed nowhere else

    q = len(shares)
    chance = float(shares @ shares)
    # The unknowns are the cells off the diagonal, as shares of all disagreement. That keeps the programme well scaled
    # when a category is very rare. A diagonal cell is what its row leaves over.
    disagreement = (1 - kappa) * (1 - chance)
    row, column = np.nonzero(~np.eye(q, dtype=bool))
    cell = np.arange(len(row))
    ones = np.ones(len(row))
    on_diagonal = (1 - 2 * shares * (1 - kappa)) ** 2
    gain = ((1 - kappa) * (shares[row] + shares[column])) ** 2 - on_diagonal[row]
    # Each row's sum equals its column's, and a last constraint makes the cells sum to 1.
    constraint = np.concatenate([row, column, np.full(len(row), q)])
    solution = linprog(  # type: ignore[call-overload]  # the stubs leave out sparse constraints
        -gain,
        A_ub=coo_array((ones, (row, cell))),
        b_ub=shares / disagreement,
        A_eq=coo_array((np.concatenate([ones, -ones, ones]), (constraint, np.tile(cell, 3)))),
        b_eq=np.append(np.zeros(q), 1),
    )
    if not solution.success:
        raise PlanError(f"no table has these $marginals and kappa {kappa:g}")
    centre = kappa - chance * (1 - kappa)
    variance = float(shares @ on_diagonal) - disagreement * float(solution.fun) - centre**2
    return math.sqrt(max(variance, 0)) / (1 - chance)
