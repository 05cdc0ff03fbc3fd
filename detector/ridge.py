"""Ridge regression solved on the rows' kernel, which gives every head and every fold from one factorisation."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve

from detector.features import Floats, Sparse
from detector.grams import Indexes

SHARD = 13_000  # rows; the kernel then takes 700 MB. More rows are fitted in shards, and the fits averaged
COMMON = 1 / 30  # a column in more rows than this is multiplied faster as a dense one
BLOCK = 1000  # rows of the kernel made at a time, to bound the sparse product's memory


def fit_ridge(rows: Sparse, targets: Floats, penalties: Floats, folds: Indexes) -> Iterator[Floats]:
    """The weights from all rows, then those without fold 0, without fold 1, and so on."""
    count = rows.shape[0]
    shards = -(-count // SHARD)
    duals = np.zeros((folds.max() + 2, count, targets.shape[1]), np.float32)
    for shard in np.array_split(np.random.default_rng(0).permutation(count), shards):
        kernel = _kernel(rows[shard])
        kernel[np.diag_indices_from(kernel)] += penalties[shard]
        factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
        whole = cho_solve(factor, targets[shard].astype(np.float32), check_finite=False)
        duals[:, shard] = whole / shards
        for fold in np.unique(folds[shard]):
            out = np.flatnonzero(folds[shard] == fold)
            picks = np.zeros((len(shard), len(out)), np.float32, order="F")
            picks[out, np.arange(len(out))] = 1
            inverse = cho_solve(factor, picks, overwrite_b=True, check_finite=False)
            duals[fold + 1, shard] -= inverse @ solve(inverse[out], whole[out]) / shards
    for dual in duals:
        yield rows.T @ dual


def _kernel(rows: Sparse) -> Floats:
    common = np.bincount(rows.indices, minlength=rows.shape[1]) > COMMON * rows.shape[0]
    dense, sparse = rows[:, np.flatnonzero(common)].toarray(), rows[:, np.flatnonzero(~common)]
    kernel: Floats = dense @ dense.T
    transposed = sparse.T.tocsr()
    for start in range(0, len(kernel), BLOCK):
        kernel[start : start + BLOCK] += (sparse[start : start + BLOCK] @ transposed).toarray()
    return kernel
