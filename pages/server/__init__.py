"""The server's process, and every use of Streamlit's internals."""
