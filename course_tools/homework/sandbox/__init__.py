"""Run untrusted code in IPython, isolated from the grader."""
