"""Tests of apps, with pytest and the simulator. docs/reference/testing-apps.md."""
