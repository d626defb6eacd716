"""The writers of the site, the notebooks, the archives and the LaTeX source."""
