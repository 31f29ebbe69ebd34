"""The Python that is built into the VMs."""

freeze("modules", opt=3)  # Without line numbers: a crash names only the app's own lines.
