"""The Python that is built into each VM."""

freeze("modules", ("claw.py", "_files.py", "_math.py", "_reader.py", "_methods.py"))
freeze("modules", ("collections.py", "json.py", "random.py", "re.py", "time.py"))
