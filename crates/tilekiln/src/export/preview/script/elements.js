// The parts that the views are made of. Text only ever enters the page as text nodes.

/** What the user chose. It outlives builds. A zoom of 0 means "to fit". */
const chosen = { theme: "", zoom: 0 };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
function remark(text) {
  return make("p", { className: "dim" }, text);
}

/** @param {string} title @param {string} detail @param {Stage} stage */
function card(title, detail, stage) {
  const caption = make("figcaption", {}, title, make("span", {}, detail));
  return make("figure", {}, make("div", { className: "well" }, stage.element), caption);
}

/** Shows text beside the pointer, or hides it if there is none.
 * @param {string} text @param {MouseEvent} event */
function showTip(text, event) {
  const tip = Object.assign(part("tip"), { textContent: text, hidden: !text });
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 16, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
}

/** A canvas of the art's own pixels, zoomed by CSS, under guides that stay thin at any zoom. */
class Stage {
  /** @param {Rect} bounds @param {Pair} room The CSS pixels that "to fit" may fill. */
  constructor(bounds, room) {
    const [left, top, width, height] = bounds;
    this.bounds = bounds;
    this.canvas = make("canvas", { width, height });
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.context.translate(-left, -top);
    this.guides = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.guides.setAttribute("viewBox", bounds.join(" "));
    this.element = make("div", { className: "stage" }, this.canvas, this.guides);
    const fit = Math.min(room[0] / width, room[1] / height, 8);
    this.element.style.width = `${width * (chosen.zoom || Math.floor(fit) || fit)}px`;
  }

  /** Replaces the stage's pixels. @param {HTMLImageElement[]} pages @param {Quad[]} quads */
  draw(pages, quads) {
    this.context.clearRect(...this.bounds);
    for (const [page, source, rotated, [x, y]] of quads) {
      const [, , width, height] = source;
      if (rotated) {
        this.context.save();
        this.context.transform(0, -1, 1, 0, x, y + width);
        this.context.drawImage(pages[page], ...source, 0, 0, width, height);
        this.context.restore();
      } else {
        this.context.drawImage(pages[page], ...source, x, y, width, height);
      }
    }
  }

  /** Replaces the guide of one kind. @param {string} kind @param {Pixel[][]} polygons */
  outline(kind, polygons) {
    const path =
      this.guides.querySelector(`.${kind}`) ??
      this.guides.appendChild(document.createElementNS(this.guides.namespaceURI, "path"));
    path.setAttribute("class", kind);
    path.setAttribute("d", polygons.map((points) => `M${points.join(" ")}Z`).join(""));
  }

  /** @param {MouseEvent} event @returns {Pixel} */
  pixelUnder(event) {
    const box = this.canvas.getBoundingClientRect();
    const [left, top, width] = this.bounds;
    const scale = width / box.width;
    return [left + (event.clientX - box.left) * scale, top + (event.clientY - box.top) * scale];
  }
}
