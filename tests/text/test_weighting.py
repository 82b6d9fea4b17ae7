from math import log

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency

from mtc.text.weighting import Weighting, chi_square

COUNTS = sparse.csr_array([[4, 2, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]])


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("tf", 4),
        ("tfidf", 4 / 17**0.5),
        ("tfidf-max", log(4)),
        ("ltu", (1 + log(4)) * log(4) / (0.8 + 0.2 * 2)),
        ("okapi", log(1 + 3.5 / 1.5) * 4 * 2.2 / (4 + 1.2 * (0.25 + 0.75 * 3))),
    ],
)
def test_each_scheme_gives_its_textbook_weight(scheme, expected):
    weights = Weighting(scheme, COUNTS).weigh(COUNTS).toarray()
    assert weights[0, 0] == pytest.approx(expected)
    assert not weights[3].any()


def test_chi_square_is_that_of_the_table_of_documents():
    found = chi_square(COUNTS, np.array([0, 0, 1, 1]))
    assert found[0] == pytest.approx(chi2_contingency([[1, 1], [0, 2]], correction=False).statistic)
    assert found[1] == pytest.approx(4)
