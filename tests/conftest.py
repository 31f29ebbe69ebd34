import signal

# A run in the background ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest_plugins = [
    "tests.harness.device",  # First, as the others import it.
    "tests.harness.browser",
    "tests.harness.card",
    "tests.harness.inside",
    "tests.harness.interpreter",
    "tests.harness.backups",  # After the interpreter, which it imports.
    "tests.harness.kit",
    "tests.harness.model_server",
    "tests.harness.screen",
    "tests.harness.shots",
    "tests.harness.speech_server",
    "tests.harness.storage",
    "tests.harness.tiers",
]
