"""Seven tasks, with each student's own numbers."""

from explorer.ui.entry import enter

enter()

from explorer.ui.lab import page as lab

lab.page()
