"""The Python that is built into each VM."""

freeze("modules", ("claw.py", "_math.py", "_methods.py"))
freeze("modules", ("collections.py", "random.py", "re.py", "time.py"))
