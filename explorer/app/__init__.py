"""All that knows Streamlit: the sidebar, the link, widgets, and each page's controls."""
