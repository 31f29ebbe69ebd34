"""The commands of the core. A feature adds its own."""
