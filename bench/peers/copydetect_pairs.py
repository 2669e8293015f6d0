"""copydetect over a folder: prints "score first second" for each pair that shares anything."""

import sys

import numpy as np
from copydetect import CopyDetector

detector = CopyDetector([sys.argv[1]], extensions=["txt"], disable_filtering=True, silent=True)
detector.run()
scores = detector.similarity_matrix[:, :, 0]
for a, b in np.argwhere(scores > 0):
    print(scores[a, b], detector.test_files[a], detector.ref_files[b])
