"""Which training code made a run. The store serves only the runs of this version.

A test fails when the code that trains has changed, and prints the line to put here.
"""

VERSION, FINGERPRINT = 4, "01ad0f4fd3da"
