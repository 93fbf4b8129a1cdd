"""HTML for results: diffs, charts and the pieces of a page. Nothing here needs a kernel or ipywidgets."""
