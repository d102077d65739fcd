"""As app.c."""

from array import array

import audio
import img
import rankwise

x = img.scale(array("f", [1, -3, 2]))
print(rankwise.add(x, audio.peak(x)).tolist())
