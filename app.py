"""CTR Explorer: `streamlit run app.py`."""

from explorer.app.entry import start

start()  # says something while PyTorch loads

from explorer.app.router import route

route()
