import { controlPanel } from "./controls.js";
import { sound } from "./sound.js";

const PIXELS = 720 * 1280;
const [STATE, ROWS, SOUND] = [1, 2, 3]; // The kinds of record in feed.py.
const MAX_LOG_LINES = 2000;
const MAX_PASTE_CHARACTERS = 32768;
const WHEEL_PIXELS = [1.5, 60, 600]; // Of the device's, for a pixel, a line and a page of the wheel's.
const RECONNECT_MS = 1000;
const NAMED_KEYS = new Set([
  "Enter", "Backspace", "Delete", "Escape", "Tab", "Home", "End",
  "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown",
]);
const STATE_NAMES = { on: "Simulated Tab5 is on", off: "The power is off", gone: "The simulator has stopped" };

const element = (id) => document.getElementById(id);
const screen = element("screen");
const keys = element("keys");
const power = element("power");

// Input. One request at a time keeps the actions in order.

let unsent = [];
let isSending = false;

async function send(...action) {
  unsent.push(action);
  if (isSending) return;
  isSending = true;
  while (unsent.length) {
    const body = JSON.stringify(unsent);
    unsent = [];
    try {
      const response = await fetch("input", { method: "POST", body });
      showProblem(response.ok ? "" : await response.text());
    } catch {
      showProblem("That did not reach the simulator.");
    }
  }
  isSending = false;
}

let finger = null;

function pointOf(event) {
  const box = screen.getBoundingClientRect();
  return [
    Math.round(((event.clientX - box.left) * screen.width) / box.width),
    Math.round(((event.clientY - box.top) * screen.height) / box.height),
  ];
}

const press = (event) => send("press", ...pointOf(event));

screen.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || finger !== null) return;
  finger = event.pointerId;
  screen.setPointerCapture(finger);
  keys.focus({ preventScroll: true });
  press(event);
});
screen.addEventListener("pointermove", (event) => event.pointerId === finger && press(event));
screen.addEventListener("lostpointercapture", (event) => {
  if (event.pointerId !== finger) return;
  finger = null;
  send("release");
});
screen.addEventListener("wheel", (event) => {
  if (event.ctrlKey) return; // The browser's zoom.
  event.preventDefault();
  const pixels = Math.round(event.deltaY * WHEEL_PIXELS[event.deltaMode]);
  if (pixels) send("scroll", ...pointOf(event), pixels);
}, { passive: false });
screen.addEventListener("mousedown", (event) => event.preventDefault()); // It would take the focus.
screen.addEventListener("contextmenu", (event) => event.preventDefault());

// Text comes through a real text field, so that layouts, dead keys, input methods and paste work.
function sendText() {
  const text = keys.value;
  keys.value = "";
  if (text.length > MAX_PASTE_CHARACTERS) {
    showProblem(`Paste at most ${MAX_PASTE_CHARACTERS.toLocaleString("en")} characters at a time.`);
  } else if (text) {
    send("type", text);
  }
}

keys.addEventListener("input", (event) => event.isComposing || sendText());
keys.addEventListener("compositionstart", () => keys.classList.add("composing"));
keys.addEventListener("compositionend", () => {
  keys.classList.remove("composing");
  sendText();
});
keys.addEventListener("keydown", (event) => {
  // Safari ends a composition before it reports the Enter that ended it, with this code.
  const isComposing = event.isComposing || event.keyCode === 229;
  const isLineBreak = event.key === "Enter" && event.shiftKey;
  if (isComposing || isLineBreak || event.altKey || event.metaKey) return;
  if (NAMED_KEYS.has(event.key)) {
    event.preventDefault();
    send("key", event.key === "Tab" && event.shiftKey ? "Shift+Tab" : event.key);
  } else if (event.key === "F2") {
    element("speaker").focus(); // The way out, as Tab is the device's.
  }
});

power.addEventListener("click", () => {
  send("power", document.body.dataset.state !== "on");
  keys.focus({ preventScroll: true });
});

// Output.

const RGBA_OF_RGB565 = Uint32Array.from({ length: 1 << 16 }, (_, pixel) => {
  const red = Math.round(((pixel >> 11) * 255) / 31);
  const green = Math.round((((pixel >> 5) & 63) * 255) / 63);
  const blue = Math.round(((pixel & 31) * 255) / 31);
  return 0xff000000 | (blue << 16) | (green << 8) | red;
});

async function drawRows(payload) {
  const top = payload[0] | (payload[1] << 8);
  const width = payload[2] | (payload[3] << 8);
  const inflated = new Response(payload.subarray(4)).body.pipeThrough(new DecompressionStream("deflate"));
  const pixels = new Uint16Array(await new Response(inflated).arrayBuffer());
  const image = new ImageData(width, pixels.length / width);
  const colours = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) colours[i] = RGBA_OF_RGB565[pixels[i]];
  if (screen.width !== width) {
    [screen.width, screen.height] = [width, PIXELS / width];
    document.body.classList.toggle("landscape", screen.width > screen.height);
  }
  screen.getContext("2d").putImageData(image, 0, top);
}

function showProblem(text) {
  element("problem").textContent = text;
  element("problem").hidden = !text;
}

function showPower(state) {
  document.body.dataset.state = state;
  element("state").textContent = element("cover").textContent = STATE_NAMES[state];
  power.textContent = state === "on" ? "Power off" : "Power on";
  power.disabled = state === "gone";
}

const showControls = controlPanel(({ kind }) => element(kind === "pin" ? "pins" : "controls"), send, showProblem);
const audio = sound({ speaker: element("speaker"), microphone: element("microphone") }, send, showProblem);

function showState(state) {
  showPower(state.on ? "on" : "off");
  // The eye takes light on a curve, so 80% backlight looks almost full.
  screen.style.filter = `brightness(${(state.backlight / 100) ** 0.3})`;
  element("serial").textContent = state.serial;
  element("folder").textContent = state.folder;
  element("status").textContent = state.status;
  element("model").hidden = !state.status;
  const percent = /(\d+) ?%/.exec(state.status);
  element("progress").hidden = !percent;
  if (percent) element("progress").value = Number(percent[1]);
  showControls(state.controls);
  audio.listenAt(state.listening_rate);
  addToLog(state.log);
}

function addToLog(lines) {
  const log = element("log");
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
  for (const line of lines) {
    const row = log.appendChild(document.createElement("div"));
    row.textContent = line;
    row.className = /^\[(simulator|warning|error)\]/.exec(line)?.[1] ?? "";
  }
  while (log.childElementCount > MAX_LOG_LINES) log.firstChild.remove();
  if (isAtEnd) log.scrollTop = log.scrollHeight;
}

async function* records(body) {
  const reader = body.getReader();
  let unread = new Uint8Array();
  async function take(count) {
    const bytes = new Uint8Array(count);
    for (let filled = 0; filled < count; ) {
      if (!unread.length) unread = (await reader.read()).value;
      if (!unread) throw new Error("The feed has ended");
      const piece = unread.subarray(0, count - filled);
      bytes.set(piece, filled);
      filled += piece.length;
      unread = unread.subarray(piece.length);
    }
    return bytes;
  }
  for (;;) {
    const header = new DataView((await take(5)).buffer);
    yield [header.getUint8(0), await take(header.getUint32(1, true))];
  }
}

// A hidden tab leaves the feed, so that nothing is compressed for nobody to see.
async function follow() {
  if (document.hidden) return document.addEventListener("visibilitychange", follow, { once: true });
  const leave = new AbortController();
  try {
    const response = await fetch("feed", { signal: leave.signal });
    element("log").replaceChildren();
    for await (const [kind, payload] of records(response.body)) {
      if (kind === ROWS) await drawRows(payload);
      if (kind === SOUND) audio.play(payload);
      if (kind === STATE) showState(JSON.parse(new TextDecoder().decode(payload)));
      if (document.hidden) break;
    }
    follow();
  } catch {
    showPower("gone");
    setTimeout(follow, RECONNECT_MS);
  } finally {
    leave.abort();
  }
}

follow();
