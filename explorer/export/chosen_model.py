"""The class that predict.py loads. An exported script names its own model here."""

from explorer.layers.base import Model

CHOSEN: type[Model] = Model
