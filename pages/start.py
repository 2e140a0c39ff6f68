"""FiBiNet and TFNet in ten minutes."""

from explorer.ui.entry import enter

enter()

from explorer.ui.deck import reading

reading.read()
