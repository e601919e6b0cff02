"""A tab's link, what it means, and the data and results behind it. No Streamlit."""
