"""Talking to model services. `model.Model` is the way in."""
