import numpy as np
import pandas as pd


class Prices(pd.DataFrame):
    @property
    def _constructor(self):
        raise RuntimeError("the program's code ran")


prices = Prices({"eur": [2]})
frame = pd.DataFrame({"id": range(1000), "price": 0.5, "password": "hunter2-hunter2"})
totals = pd.Series([3, 4], index=["a", "b"], name="total")
grid = np.arange(6, dtype="float32").reshape(2, 3) / 10
cube = np.zeros((500, 400, 300), dtype="int8")
days = np.array(["2020-01-02"], dtype="datetime64[ns]")
pass  # BREAK
