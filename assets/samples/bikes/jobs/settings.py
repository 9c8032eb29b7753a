from pathlib import Path

import yaml

SETTINGS = yaml.safe_load((Path(__file__).parent.parent / "conf" / "jobs.yml").read_text())
