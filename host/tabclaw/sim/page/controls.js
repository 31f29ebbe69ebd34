// Draws the controls that control.py describes.

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Each gives its elements, the first of which takes the label, and a function to show a value.
const KINDS = {
  readout() {
    const output = make("output");
    return [[output], (value) => (output.value = value)];
  },
  switch(control, change) {
    const input = make("input", { type: "checkbox", role: "switch", onchange: () => change(input.checked) });
    return [[input], (value) => (input.checked = value)];
  },
  slider({ low, high, unit }, change) {
    const input = make("input", { type: "range", min: low, max: high, oninput: () => change(input.valueAsNumber) });
    const figure = make("span", { className: "figure" });
    function show(value) {
      if (!input.matches(":active")) input.value = value; // An echo must not tug at a drag.
      figure.textContent = value + unit;
    }
    return [[input, figure], show];
  },
  pin({ label, max_mv }, change) {
    const select = make("select", { title: `What is wired to ${label}` });
    select.append(...["open", "low", "high", ...(max_mv ? ["analog"] : [])].map((name) => new Option(name)));
    const use = make("output", { ariaLabel: `${label}'s state` });
    const range = make("input", { type: "range", max: max_mv, step: 10, ariaLabel: `${label}'s millivolts` });
    const figure = make("span", { className: "figure" });
    const analog = make("div", { className: "analog" });
    analog.append(range, figure);
    select.onchange = range.oninput = () => change(select.value === "analog" ? range.valueAsNumber : select.value);
    function show({ use: text, is_high, wired }) {
      use.value = text;
      use.className = is_high ? "high" : "low";
      analog.hidden = typeof wired !== "number";
      select.value = analog.hidden ? wired : "analog";
      if (analog.hidden) return;
      if (!range.matches(":active")) range.value = wired;
      figure.textContent = `${wired} mV`;
    }
    return [[select, use, analog], show];
  },
  button({ label }, change) {
    return [[make("button", { textContent: label, ariaLabel: label, onclick: () => change(null) })]];
  },
  file({ accept, limit }, change, showProblem) {
    const input = make("input", { type: "file", accept });
    input.onchange = () => {
      const [file] = input.files;
      if (!file) return;
      if (file.size > limit) return showProblem(`A file holds at most ${limit / 2 ** 20} MiB.`);
      const reader = new FileReader();
      reader.onload = () => change(reader.result.slice(reader.result.indexOf(",") + 1));
      reader.onerror = () => showProblem(`${file.name} could not be read.`);
      reader.readAsDataURL(file);
    };
    return [[input]];
  },
};

export function controlPanel(parentOf, send, showProblem) {
  const shown = new Map();

  function add(control) {
    const change = (value) => send("control", control.label, value);
    const [elements, show] = KINDS[control.kind](control, change, showProblem);
    const row = parentOf(control).appendChild(make("div", { className: control.kind }));
    elements[0].id = `control-${shown.size}`;
    if (control.kind !== "button") row.append(make("label", { textContent: control.label, htmlFor: elements[0].id }));
    row.append(...elements);
    shown.set(control.label, { show, value: undefined });
  }

  return (controls) => {
    for (const control of controls) {
      if (!shown.has(control.label)) add(control);
      // Only news: a report about something else must not undo a click that is still on its way.
      const last = shown.get(control.label);
      const value = JSON.stringify(control.value);
      if (value !== last.value) last.show(control.value);
      last.value = value;
    }
  };
}
