// The parts that both pages are made of. Text only ever enters a page as text nodes.

const LEVEL_NOUNS = { error: "error", warn: "warning", note: "note" };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Named<string | number>} attributes @param {...Node} children */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.append(...children);
  return element;
}

/** An SVG path of closed shapes. @param {Pixel[][]} polygons */
function pathOf(polygons) {
  return polygons.map((points) => `M${points.join(" ")}Z`).join("");
}

/** The rectangle around these points. @param {Pixel[]} points @returns {Rect} */
function around(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

/** @param {Rect} rect @param {number} margin @returns {Rect} */
function grown([x, y, width, height], margin) {
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}

/** @param {string} className @param {...Child} children */
function box(className, ...children) {
  return make("div", { className }, ...children);
}

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {...Child} text */
function remark(...text) {
  return make("p", { className: "dim" }, ...text);
}

/** @param {string} key @param {() => void} onclick @param {...Child} label */
function button(key, onclick, ...label) {
  return keyed(key, make("button", { onclick }, ...label));
}

/** Text with what is between backticks set as code. A name may have backticks of its own, so they stay.
 * @param {string} text @returns {Child[]} */
function prose(text) {
  const tick = () => make("span", { className: "tick" }, "`");
  const asCode = (/** @type {string} */ span) => make("code", {}, tick(), span, tick());
  return text.split(/`([^`]*)`/).map((span, place) => (place % 2 === 1 ? asCode(span) : span));
}

/** A command or some settings, with a button that copies them. @param {string} key @param {string} text */
function copyable(key, text) {
  const shown = keyed(`text:${key}`, make("pre", {}, text));
  const copy = button(
    `copy:${key}`,
    async () => {
      try {
        await navigator.clipboard.writeText(text);
        copy.textContent = "Copied";
      } catch {
        getSelection()?.selectAllChildren(shown);
        copy.textContent = "Press Ctrl+C";
      }
    },
    "Copy",
  );
  return box("copyable", shown, copy);
}

/** @param {string} label @param {string} value @param {(text: string) => void} search */
function searchBox(label, value, search) {
  const input = make("input", { type: "search", placeholder: label, ariaLabel: label, value });
  input.oninput = () => search(input.value);
  return keyed(label, input);
}

/** Tells whether a text has each of the words. @param {string} search */
function matcher(search) {
  const words = search.normalize().toLowerCase().split(" ").filter(Boolean);
  return (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
}
