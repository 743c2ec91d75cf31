"""Writes test/fixtures/linear-models.json with scikit-learn: python3 scripts/linear-references.py > that file."""

import json

import numpy as np
import sklearn
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

random = np.random.default_rng(1)
cases = []
for name, count, width in ("tall", 40, 5), ("wide", 10, 30):
    rows = (random.normal(size=(count, width)) * random.uniform(0.2, 9, width) + 3).round(2)
    labels = rows[:, 0] + random.normal(size=count) > 3
    scaled = StandardScaler().fit_transform(rows)
    log_odds = LogisticRegression(C=20 / width, tol=1e-12, max_iter=10_000).fit(scaled, labels).decision_function(scaled)
    components = PCA(2, svd_solver="full").fit_transform(rows).T
    cases.append(
        {"name": name, "rows": rows.tolist(), "labels": labels.tolist(), "logOdds": log_odds.tolist(), "components": components.tolist()}
    )
print(json.dumps({"scikit-learn": sklearn.__version__, "cases": cases}))
