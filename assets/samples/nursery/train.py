import joblib
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

planted = pd.read_csv("data/planted.csv")
model = make_pipeline(StandardScaler(), LogisticRegression())
model.fit(planted.drop(columns=["tray", "survived"]), planted["survived"])
joblib.dump(model, "survival.joblib")
