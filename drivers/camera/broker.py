"""The one way to the camera. It is on only during a lease, and each lease is announced."""

import asyncio
import errno
from typing import TYPE_CHECKING, Callable, ContextManager, Protocol, TypedDict, TypeVar

import _camera

from drivers import access
from drivers.camera import photos
from drivers.events import CAMERA
from system import background, log
from system.errors import HardwareError

if TYPE_CHECKING:
    from drivers.devices import Devices
    from system.card import Card
    from system.clock import Clock
    from system.events import Events

    Result = TypeVar("Result")

    class Sensor(Protocol):
        def stop(self) -> None: ...

    class Photo(TypedDict):
        path: str
        width: int
        height: int
        bytes: int


WIDTH, HEIGHT = 720, 1280  # Of a portrait photo.
_PIECE_BYTES = 16 * 1024
_PNG = b"\x89PNG"


class Camera:
    def __init__(self, devices: Devices, card: Card, clock: Clock, events: Events) -> None:
        self.devices = devices
        self.card = card
        self.clock = clock
        self._events = events
        self._lease: Lease | None = None
        self._loading = asyncio.Lock()  # The decoder holds one file.

    @property
    def owner(self) -> str | None:
        return self._lease.owner if self._lease else None

    def lease(self, owner: str) -> "Lease":
        """For an `async with`. `owner` is a name that the user knows."""
        return Lease(self, owner)

    def cancel(self) -> None:
        """Turns the camera off. Its holder's next call raises `cancelled`."""
        if self._lease:
            self._lease.end()

    def power_down(self) -> None:
        """Each use ends with this. But the board's power-up leaves the sensor on."""
        if not self._lease:
            try:
                self.devices.get("camera").stop()
            except HardwareError as error:
                log.warning(f"The camera was not turned off: {error}")

    async def capture(self, owner: str) -> Photo:
        with self.card:  # Without a card, the camera never comes on.
            async with self.lease(owner) as lease:
                return await lease.photo()

    async def load(
        self, path: str, pixels: bytearray, max_width: int, max_height: int
    ) -> tuple[int, int]:
        """A JPEG on the card, shrunk to fit, and its width and height."""

        def room_for(width: int, height: int) -> tuple[bytearray, int, int]:
            most = min(width, max_width), min(height, max_height)
            return (pixels,) + photos.fitted(width, height, *most)

        async with self._loading:
            return await photos.load(self.card, path, room_for)

    async def load_picture(
        self,
        medium: ContextManager[None],
        path: str,
        size_for: Callable[[int, int, int], tuple[int, int]],
        may_have_alpha: bool,
    ) -> tuple[bytearray, int, int, bool]:
        """A JPEG or a PNG, whatever its name says: pixels, their size, and if they have alpha.

        `size_for` gets its own size and the bytes of a pixel, and gives the size to cover.
        """
        made = []

        def room_for(width: int, height: int, pixel_bytes: int = 2) -> tuple[bytearray, int, int]:
            width, height = size_for(width, height, pixel_bytes)
            made.append((bytearray(width * height * pixel_bytes), width, height))
            return made[0]

        with medium, open(path, "rb") as file:
            is_png = file.read(len(_PNG)) == _PNG
        async with self._loading:
            if not is_png:
                await photos.load(medium, path, room_for)
                return made[0] + (False,)
            from drivers.camera.png import Png

            picture = Png()
            photos.checked_size(medium, path, _PNG)
            with medium, open(path, "rb") as file:
                await picture.read(file)
            picture.has_alpha = picture.has_alpha and may_have_alpha
            await picture.decode(*room_for(picture.width, picture.height, 2 << picture.has_alpha))
            return made[0] + (picture.has_alpha,)

    async def encode(self, pixels: bytearray, width: int, height: int) -> bytes:
        """RGB565 as a JPEG. The sensor stays off."""
        async with self._loading:
            try:
                return await background.run(_camera.encode, pixels, width, height)
            finally:
                _camera.drop_file()

    def grant(self, lease: "Lease") -> None:
        if self._lease:
            raise access.busy("camera", self._lease.owner)
        self._lease = lease
        self._events.emit(CAMERA, {"active": True, "owner": lease.owner})

    def release(self, lease: "Lease") -> None:
        self._lease = None
        self._events.emit(CAMERA, {"active": False, "owner": lease.owner})


class Lease:
    def __init__(self, camera: Camera, owner: str) -> None:
        self.owner = owner
        self._camera = camera
        self._sensor: Sensor | None = None  # While this lease has it.
        self._is_ended = False
        self._is_on_thread = False  # The driver is then not to be touched.
        self._shutter = asyncio.Lock()

    async def __aenter__(self) -> "Lease":
        sensor = self._camera.devices.get("camera")
        self._camera.grant(self)
        self._sensor = sensor
        try:
            sensor.wake()
            await self._on_thread(sensor.start)
        except BaseException as error:
            self.end()
            raise _explain(error) if isinstance(error, OSError) else error
        return self

    async def __aexit__(self, *error: object) -> None:
        self.end()

    def preview_into(
        self, pixels: bytearray, width: int, height: int, mirror: bool = False
    ) -> bool:
        """Fills `pixels` with an upright RGB565 frame, if a new one waits. It allocates nothing."""
        self._require_live()
        return not self._is_on_thread and _camera.preview_into(pixels, width, height, mirror)

    async def photo(self, quarter_turns: int = 0) -> Photo:
        """Saves a JPEG on the card. `quarter_turns` is how far clockwise the screen is turned."""
        card, piece, saved = self._camera.card, memoryview(bytearray(_PIECE_BYTES)), 0
        async with self._shutter:
            with card:
                path = photos.free_path(self._camera.clock)
            size = await self._on_thread(_camera.shoot, quarter_turns)
            with card.creating(path) as file:
                while saved < size:
                    self._require_live()
                    saved += file.write(piece[: _camera.photo_into(piece, saved)])
                    await asyncio.sleep_ms(0)
        width, height = (HEIGHT, WIDTH) if quarter_turns % 2 else (WIDTH, HEIGHT)
        return {"path": path, "width": width, "height": height, "bytes": size}

    def end(self) -> None:
        self._is_ended = True
        if self._sensor and not self._is_on_thread:
            sensor, self._sensor = self._sensor, None
            try:
                sensor.stop()
            except OSError as error:  # It no longer streams; only its reset line failed.
                log.warning(_explain(error).message)
            self._camera.release(self)

    async def _on_thread(self, function: Callable[..., Result], *arguments: int) -> Result:
        self._require_live()
        self._is_on_thread = True
        try:
            result = await background.run(function, *arguments)
        except OSError as error:
            raise _explain(error)
        finally:
            self._is_on_thread = False
            if self._is_ended:
                self.end()
        self._require_live()
        return result

    def _require_live(self) -> None:
        if self._is_ended:
            raise access.cancelled("camera")


def no_frame() -> HardwareError:
    return HardwareError("no_frame", "The camera is on, but sends no picture.")


def _explain(error: OSError) -> HardwareError:
    return no_frame() if error.errno == errno.ETIMEDOUT else access.failure("camera", error)
