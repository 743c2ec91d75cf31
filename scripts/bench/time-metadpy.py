"""Reads count tables as JSON, and prints metadpy's meta-d' and seconds for each."""

import json
import sys
import time
import warnings

import numpy as np
from metadpy.mle import metad

warnings.simplefilter("ignore")


def fit(table):
    started = time.perf_counter()
    s1, s2 = (np.array(table[row], float) for row in ("s1", "s2"))
    result = metad(nR_S1=s1, nR_S2=s2, nRatings=len(s1) // 2, padding=True, padAmount=0.5)
    return {"seconds": time.perf_counter() - started, "metaDPrime": float(result["meta_d"].iloc[0])}


tables = json.load(sys.stdin)
fit(tables[0])  # Its first call compiles.
print(json.dumps([fit(table) for table in tables * 5]))
