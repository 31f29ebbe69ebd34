"""Python's `__future__`. MicroPython does as each of these says already."""

absolute_import = annotations = division = generator_stop = print_function = True
unicode_literals = with_statement = True
