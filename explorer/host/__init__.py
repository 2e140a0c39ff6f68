"""What leans on Streamlit's internals or on the process."""
