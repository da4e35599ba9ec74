// The controls that the views share, and the addresses of the views.

/** What the user chose. It outlives builds. A zoom of 0 means "to fit". */
const chosen = { look: "", cardZoom: 0, search: "" };
const CARD_ZOOMS = [0, 0.25, 0.5, 1, 2, 3, 4, 6, 8];

/** @param {string} view @param {string} name What it is to show. */
function addressOf(view, name = "") {
  return name ? `#${view}/${encodeURIComponent(name)}` : `#${view}`;
}

/** @param {string} view @param {string} name @param {...Child} text */
function link(view, name, ...text) {
  const href = addressOf(view, name);
  return keyed(href, make("a", { href }, ...text));
}

/** @param {string} label @param {[value: string, text: string][]} options @param {string} value
 * @param {(value: string) => void} choose The view is made anew after it. */
function menu(label, options, value, choose) {
  const select = make("select", { ariaLabel: label });
  options.forEach(([key, text]) => select.add(new Option(text, key, false, key === value)));
  select.onchange = () => {
    choose(select.value);
    render();
  };
  return make("label", {}, label, keyed(label, select));
}

/** @param {string} label @param {boolean} checked @param {(isOn: boolean) => void} choose The view is made anew after it. */
function checkbox(label, checked, choose, key = label) {
  const input = make("input", { type: "checkbox", checked });
  input.onchange = () => {
    choose(input.checked);
    render();
  };
  return make("label", {}, keyed(key, input), label);
}

/** A button after which the view is made anew.
 * @param {string} label @param {() => void} act @param {Partial<HTMLButtonElement>} properties */
function action(label, act, properties = {}) {
  const press = () => {
    act();
    render();
  };
  return Object.assign(button(label, press, label), properties);
}

/** @param {Art} art */
function chosenLook(art) {
  return art.looks.find(({ name }) => name === chosen.look) ?? art.looks[0];
}

/** @param {Art} art */
function lookMenu(art) {
  /** @type {[string, string][]} */
  const options = art.looks.map(({ name, is_channel }) => [
    name,
    is_channel ? `${name} (channel)` : name,
  ]);
  return options.length > 1
    ? menu("Theme", options, chosenLook(art).name, (name) => (chosen.look = name))
    : "";
}

/** @param {number} zoom */
function zoomText(zoom) {
  return zoom === 0
    ? "Fit"
    : zoom >= 1
      ? `${Number(zoom.toFixed(1))}×`
      : `${Math.round(zoom * 100)}%`;
}

function cardZoomMenu() {
  /** @type {[string, string][]} */
  const options = CARD_ZOOMS.map((zoom) => [String(zoom), zoomText(zoom)]);
  return menu("Zoom", options, String(chosen.cardZoom), (zoom) => (chosen.cardZoom = Number(zoom)));
}

/** All views search for the same words. @param {() => void} update */
function spriteSearch(update) {
  return searchBox("Search by name", chosen.search, (text) => {
    chosen.search = text;
    update();
  });
}

/** @param {string} key @param {...Child} children */
function sidePanel(key, ...children) {
  return keyed(`panel:${key}`, make("aside", { className: "stack" }, ...children));
}

/** @param {string} title @param {string} detail @param {Node} picture */
function cardParts(title, detail, picture) {
  return [box("well", picture), box("caption", make("p", {}, title), remark(detail))];
}

/** Shows text beside the pointer, or hides it if there is none. @param {string} text @param {MouseEvent} event */
function showTip(text, event) {
  const tip = Object.assign(part("tip"), { textContent: text, hidden: !text });
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 16, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
}
