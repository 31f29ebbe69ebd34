import pytest


@pytest.fixture
def device(device, model):
    """Already pointed at the scripted model."""
    device.configure_model(model.url)
    return device
