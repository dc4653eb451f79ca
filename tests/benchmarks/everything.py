"""All the timings, one script after another, as Markdown tables. Run it with nothing else running.

python tests/benchmarks/everything.py
"""

import subprocess
import sys
from pathlib import Path

SCRIPTS = """mini_batches estimators parts levenberg_marquardt backpropagation linear maps memories mlp
statistics_and_files hand_written"""

for script, *arguments in [*([name] for name in SCRIPTS.split()), ["temporal", "speed"]]:
    print(f"\n## {script}\n\n| Case | Ours | Peers |\n|---|---|---|", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{script}.py"), *arguments], check=False)
