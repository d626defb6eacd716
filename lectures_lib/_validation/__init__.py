"""Convert arguments to arrays of finite doubles, or raise an error that names the cause.

Rows and columns are counted from 0 in every message, as they are in Python.
"""
