"""The sidebar, the link, and what each page needs beyond its layout."""
