"""The settings that an older saved run does not name, with the values that it was trained with."""

IMPLIED_BY_FORMAT_2 = {"checkpoint": "auc"}
IMPLIED_BY_FORMAT_1 = IMPLIED_BY_FORMAT_2 | {"senet-start": "0", "l2": "0"}
