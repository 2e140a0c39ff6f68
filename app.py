"""CTR Explorer: `streamlit run app.py`."""

from explorer.ui.entry import start

start()  # says something while PyTorch loads

from explorer.ui.router import route

route()
