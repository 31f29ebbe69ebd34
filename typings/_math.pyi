"""drivers/appvm/interpreter/modules/_math.py, by the name that it has in an app VM."""
