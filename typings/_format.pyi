"""That module of drivers/appvm/interpreter/modules, by the name that it has in an app VM."""

from drivers.appvm.interpreter.modules._format import *  # noqa: F403
