"""Ridge regression solved on the rows' kernel, which gives every head and every fold from one factorisation."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve

from detector.features import Floats, Sparse
from detector.grams import Indexes

MOST_FACTORISED = 13_000  # rows; the kernel then takes 700 MB. More rows are fitted by iteration
TOLERANCE = 0.03  # of the targets' length; a closer fit moves no figure
MOST_STEPS = 100
COMMON = 1 / 30  # a column in more rows than this is multiplied faster as a dense one
BLOCK = 1000  # rows of the kernel made at a time, to bound the sparse product's memory


def fit_ridge(rows: Sparse, targets: Floats, penalties: Floats, folds: Indexes) -> Iterator[Floats]:
    """The weights from all rows, then those without fold 0, without fold 1, and so on. Fold -1 is never left out."""
    duals = _solve_by_factorising if rows.shape[0] <= MOST_FACTORISED else _solve_iteratively
    for dual in duals(rows, targets.astype(np.float32), penalties, folds):
        yield rows.T @ dual


def _solve_by_factorising(rows: Sparse, targets: Floats, penalties: Floats, folds: Indexes) -> Iterator[Floats]:
    kernel = _kernel(rows)
    kernel[np.diag_indices_from(kernel)] += penalties
    factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    whole = cho_solve(factor, targets, check_finite=False)
    yield whole
    for fold in range(folds.max() + 1):
        out = np.flatnonzero(folds == fold)
        picks = np.zeros((len(folds), len(out)), np.float32, order="F")
        picks[out, np.arange(len(out))] = 1
        inverse = cho_solve(factor, picks, overwrite_b=True, check_finite=False)
        yield whole - inverse @ solve(inverse[out], whole[out])


def _solve_iteratively(rows: Sparse, targets: Floats, penalties: Floats, folds: Indexes) -> Iterator[Floats]:
    """Solve by conjugate gradients for all heads at once; scipy's solver would take them one by one."""
    by_column = rows.tocsc()  # then both products walk the large array of weights in order

    def solved(start: Floats, kept: Floats) -> Floats:
        def times(dual: Floats) -> Floats:
            product: Floats = (by_column @ (by_column.T @ dual) + penalties[:, None] * dual) * kept
            return product

        dual = start * kept
        direction = residual = targets * kept - times(dual)
        size = (residual**2).sum(axis=0)
        for _ in range(MOST_STEPS):
            if (size <= TOLERANCE**2 * (targets**2).sum(axis=0)).all():
                break
            moved = times(direction)
            step = size / np.maximum((direction * moved).sum(axis=0), 1e-20)
            dual, residual = dual + step * direction, residual - step * moved
            size, before = (residual**2).sum(axis=0), size
            direction = residual + size / np.maximum(before, 1e-20) * direction
        return dual

    whole = solved(np.zeros_like(targets), np.ones((len(folds), 1), np.float32))
    yield whole
    for fold in range(folds.max() + 1):
        # From nothing, or what the whole fit knows of the fold would outlast the tolerance.
        yield solved(np.zeros_like(targets), (folds != fold).astype(np.float32)[:, None])


def _kernel(rows: Sparse) -> Floats:
    common = np.bincount(rows.indices, minlength=rows.shape[1]) > COMMON * rows.shape[0]
    dense, sparse = rows[:, np.flatnonzero(common)].toarray(), rows[:, np.flatnonzero(~common)]
    kernel: Floats = dense @ dense.T
    transposed = sparse.T.tocsr()
    for start in range(0, len(kernel), BLOCK):
        kernel[start : start + BLOCK] += (sparse[start : start + BLOCK] @ transposed).toarray()
    return kernel
