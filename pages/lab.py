"""Tasks with each student's own numbers."""

from explorer.ui.entry import enter

enter()

from explorer.ui.lab.page import page

page()
