"""One module for each device. Its `create(board)` knows the pins, and returns the device ready."""
