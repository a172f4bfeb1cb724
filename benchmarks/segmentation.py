"""Segments real RGB-D frames and paints the result, to count by eye: python benchmarks/segmentation.py FOLDER OUT.png

The folder holds NAME-color.png, NAME-depth.png in millimetres, and camera_params.json.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from world.geometry import Pose
from world.perception.frame import Frame, Intrinsics
from world.perception.segmentation import segment


def frames(folder):
    numbers = json.loads((folder / "camera_params.json").read_bytes())
    lens = Intrinsics(*(numbers[key] for key in ("fx", "fy", "x_offset", "y_offset")))
    for path in sorted(folder.glob("*-color.png")):
        depth = cv2.imread(str(path).replace("-color", "-depth"), cv2.IMREAD_UNCHANGED).astype(np.float32) / 1000
        # The camera's height is not known, and its pitch only roughly, so the plane must be found from the depth.
        yield Frame(cv2.imread(str(path))[..., ::-1], depth, lens, Pose(), height=0, pitch=0.7)


def main(folder, out):
    paintings = []
    for frame in frames(Path(folder)):
        start, found = time.thread_time(), segment(frame)
        print(f"{len(found)} segments in {(time.thread_time() - start) * 1e3:.0f} ms")
        tints = np.zeros_like(frame.colour)
        for number, each in enumerate(found):
            tints[each.rows, each.columns] = (180 * number // len(found), 255 - 130 * (number % 2), 255)
        tints = cv2.dilate(cv2.cvtColor(tints, cv2.COLOR_HSV2BGR), np.ones((2, 2), np.uint8))
        paintings.append(cv2.addWeighted(frame.colour[..., ::-1], 0.4, tints, 0.6, 0))
    cv2.imwrite(out, np.hstack(paintings))


if __name__ == "__main__":
    main(*sys.argv[1:])
