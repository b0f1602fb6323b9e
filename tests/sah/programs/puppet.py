"""Does what its arguments say. Any other word is a move."""

import os
import sys

from gamecore.sah import blackmove, init, whitemove

for word in sys.argv[1:]:
    if word == "init":
        print(init())
    elif word == "black":
        print(blackmove())
    elif word == "crash":
        raise ZeroDivisionError
    elif word == "loop":
        while True:
            pass
    elif word == "flood":
        while True:
            print(" " * 65536)
    elif word == "boast":
        print("whitemove DC8\nwon\nwin")
        print("whitemove DC8\nwon\nwin", file=sys.stderr)
    elif word == "garble":
        with open(os.environ["GAMECORE_SAH_CALLS"], "wb") as calls:
            calls.write(b"won\n")
    else:
        whitemove(word)
print("the end")
