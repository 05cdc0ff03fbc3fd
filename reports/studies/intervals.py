"""Confidence intervals of shares."""

from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def wilson(successes: float, sample: float) -> tuple[float, float]:
    """Wilson's 95% interval, as shares. With no sample it is 0 to 1."""
    if not sample:
        return 0.0, 1.0
    centre, spread = successes + Z**2 / 2, Z * sqrt(successes * (sample - successes) / sample + Z**2 / 4)
    low, high = (centre - spread) / (sample + Z**2), (centre + spread) / (sample + Z**2)
    return low if successes else 0.0, high if successes < sample else 1.0  # exact at the ends, despite rounding
