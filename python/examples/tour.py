"""Fill a table's gaps, use the filling in a pipeline, and make a synthetic copy. It needs scikit-learn."""

import impugen
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

wines = load_wine(as_frame=True).frame
gaps = impugen.mask(wines, rate=0.2, keep=["target"], seed=1)

model = impugen.fit(gaps, categorical=["target"])
filled = model.impute(gaps)
scores = impugen.evaluate(filled, incomplete=gaps, truth=wines)
print(f"error {scores['mae']:.2f} deviations, against {scores['reference']['mae']:.2f} for the median")

train, test = train_test_split(gaps, random_state=0)
pipeline = make_pipeline(impugen.Imputer(), StandardScaler(), LogisticRegression())
pipeline.fit(train.drop(columns="target"), train["target"])
print(f"accuracy {pipeline.score(test.drop(columns='target'), test['target']):.2f}")

print(model.generate(6, where="alcohol > 13", balance="target", complete=True, seed=1))
