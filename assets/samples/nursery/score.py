import joblib
import pandas as pd

model = joblib.load("survival.joblib")
seedlings = pd.read_csv("data/seedlings.csv")
seedlings["survives"] = model.predict(seedlings.drop(columns="tray"))
seedlings[["tray", "survives"]].to_csv("outlook.csv", index=False)
