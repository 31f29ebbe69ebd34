"""Only `parse`. An app reaches the network through `claw.http`."""
