"""Means with their spread, and bootstrap intervals over participants."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from yoursprotop.schemas.studies_results import Estimate
from yoursprotop.study.agreement import Floats

RESAMPLES = 2000
INTERVAL = (2.5, 97.5)


@dataclass(frozen=True)
class Statistic:
    """NaN stands where there is nothing to average."""

    draws: Floats  # on the sample itself, then on each resample
    values: Floats  # each participant's own
    paired: bool = False

    def beyond(self, chance: "Statistic") -> "Statistic":
        """The share of the way from chance to perfect agreement."""
        return Statistic(
            _ratio(self.draws - chance.draws, 1 - chance.draws),
            _ratio(self.values - chance.values, 1 - chance.values),
            self.paired,
        )

    @property
    def mean(self) -> float | None:
        return None if np.isnan(self.draws[0]) else float(self.draws[0])

    @property
    def estimate(self) -> Estimate:
        values, resampled = (some[~np.isnan(some)] for some in (self.values, self.draws[1:]))
        # Two people make one pair, which every resample repeats.
        if len(values) < (3 if self.paired else 2):
            std = 0 if len(values) and not self.paired else None
            return Estimate(mean=self.mean, std=std, low=None, high=None, values=values.tolist())
        low, high = np.percentile(resampled, INTERVAL)
        std = values.std(ddof=1)
        return Estimate(mean=self.mean, std=std, low=low, high=high, values=values.tolist())


class Bootstrap:
    """One seeded set of resamples, shared by every statistic so that they can be combined."""

    def __init__(self, participants: int) -> None:
        self._weights = np.ones((1 + RESAMPLES, participants))  # how often each one is drawn
        if participants:
            evenly = np.full(participants, 1 / participants)
            self._weights[1:] = np.random.default_rng(0).multinomial(
                participants, evenly, RESAMPLES
            )

    def mean(self, values: Sequence[float] | Floats) -> Statistic:
        own = np.asarray(values, dtype=float)
        totals, counts = self._weights @ np.nan_to_num(own), self._weights @ ~np.isnan(own)
        return Statistic(_ratio(totals, counts), own)

    def mean_of_ratios(self, totals: Floats, counts: Floats) -> Statistic:
        return self.mean(_ratio(totals, counts))

    def mean_over_pairs(self, totals: Floats, counts: Floats) -> Statistic:
        """Of (participants, participants) sums. One who is drawn twice is no pair."""
        distinct = 1 - np.eye(len(totals))
        totals, counts = totals * distinct, counts * distinct
        drawn = [((self._weights @ sums) * self._weights).sum(axis=1) for sums in (totals, counts)]
        own = _ratio(totals.sum(axis=1), counts.sum(axis=1))
        return Statistic(_ratio(*drawn), own, paired=True)


def _ratio(above: Floats, below: Floats) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.full(len(above), np.nan), where=below > 1e-9)
    return ratio
