// Drawing sprites and guides on canvases, and asking for that to be done again.

const GUIDES = {
  lattice: { stroke: "#ffffff1c", width: 1 },
  base: { stroke: "#4fe3a0", width: 1.5 },
  volume: { stroke: "#4fe3a080", width: 1 },
  pointed: { stroke: "#ffffff", width: 1.5 },
  chosen: { stroke: "#f8b040", width: 2 },
  halo: { stroke: "#000000", width: 4 },
  fault: { stroke: "#ff7a6b", width: 1.5, fill: "#ff7a6b40" },
};

/** What paints each canvas, for as long as that is on the page. @type {Map<Element, () => void>} */
const painters = new Map();
let isRepaintDue = false;

function repaint() {
  if (isRepaintDue) return;
  isRepaintDue = true;
  requestAnimationFrame(() => {
    isRepaintDue = false;
    painters.forEach((paint, element) =>
      element.isConnected ? paint() : painters.delete(element),
    );
  });
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Draws a sprite with its anchor on a point, and tells whether its page had loaded.
 * @param {CanvasRenderingContext2D} context @param {Art} art @param {Look} look @param {Sprite} sprite
 * @param {Pixel} at @param {Style | null} style
 */
function drawSprite(context, art, look, sprite, at, style = null) {
  const [, , width, height] = sprite.rect;
  if (width === 0) return true;
  const image = art.image(look, sprite.page);
  if (!image) return false;
  if (!style && !sprite.rotated) {
    context.drawImage(image, ...sprite.rect, ...inkOf(sprite, at));
    return true;
  }
  const [x, y] = inkOf(sprite);
  const [across, down] = style?.axes ?? [
    [1, 0],
    [0, 1],
  ];
  context.save();
  context.transform(across[0], across[1], down[0], down[1], ...at);
  context.translate(x, y);
  if (sprite.rotated) context.transform(0, -1, 1, 0, 0, width);
  const tint = look.is_channel ? undefined : style?.tint;
  context.globalAlpha *= (tint?.[3] ?? 255) / 255;
  if (tint?.slice(0, 3).some((channel) => channel < 255)) {
    context.drawImage(tinted(image, sprite.rect, tint), 0, 0);
  } else {
    context.drawImage(image, ...sprite.rect, 0, 0, width, height);
  }
  context.restore();
  return true;
}

/** @type {WeakMap<HTMLImageElement, Map<string, HTMLCanvasElement>>} */
const tintedParts = new WeakMap();

/** Part of a page, multiplied by a colour. @param {HTMLImageElement} image @param {Rect} rect @param {Style["tint"]} tint */
function tinted(image, rect, [red, green, blue]) {
  const parts = tintedParts.get(image) ?? new Map();
  const [colour, [, , width, height]] = [`rgb(${red} ${green} ${blue})`, rect];
  if (!parts.has(colour + rect)) {
    const context = contextOf(make("canvas", { width, height }));
    context.fillStyle = colour;
    context.fillRect(0, 0, width, height);
    for (const operation of /** @type {const} */ (["multiply", "destination-in"])) {
      context.globalCompositeOperation = operation;
      context.drawImage(image, ...rect, 0, 0, width, height);
    }
    tintedParts.set(image, parts.set(colour + rect, context.canvas));
  }
  return parts.get(colour + rect);
}

/** Lines that stay thin at any zoom.
 * @param {CanvasRenderingContext2D} context @param {keyof typeof GUIDES} kind @param {Pixel[][]} polygons */
function outline(context, kind, polygons) {
  const guide = GUIDES[kind];
  const path = new Path2D(pathOf(polygons));
  if ("fill" in guide) {
    context.fillStyle = guide.fill;
    context.fill(path);
  }
  context.strokeStyle = guide.stroke;
  context.lineJoin = "round";
  context.lineWidth = (guide.width * devicePixelRatio) / context.getTransform().a;
  context.stroke(path);
}
