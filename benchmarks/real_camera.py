"""CPU seconds that each stage takes on a recording's frames. Run it with OPENBLAS_NUM_THREADS=1.

python benchmarks/real_camera.py FOLDER...
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from world.perception.models import hub
from world.perception.real.pipeline import Networks, RealPerception
from world.perception.real.recording import Recording


def main(folders: list[str]) -> None:
    networks = Networks.load(hub.gather(hub.MODELS, None, hub.never)[0])
    seconds = defaultdict(list)
    for recording in (Recording(Path(folder)) for folder in folders):
        perception = RealPerception(recording, networks)
        stages = {
            "a new view": perception.look,
            "its second pass": perception.ponder,
            "an embedding": perception.ponder,
        }
        for _ in recording:
            for name, stage in stages.items():
                began = time.process_time()
                stage()
                seconds[name].append(time.process_time() - began)
    for name, each in seconds.items():
        print(f"{name}: median {median(each):.2f} s, longest {max(each):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
