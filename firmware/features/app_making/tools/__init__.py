"""The tools with which a model makes and checks apps."""
