// The shapes of a figure, in the pixels of its art.

/** The room for one view of the art, in CSS pixels. */
const PANEL_SIDE = 240;

/** How many CSS pixels one of a view's pixels takes. @param {Rect} view */
function zoomFor([, , width, height]) {
  // A strip of tiles may take the whole width of its card.
  const zoom = PANEL_SIDE / Math.max(height, width > 3 * height ? width / 2 : width);
  // Whole zooms keep pixels even.
  return Math.floor(zoom) || zoom;
}

/** @param {string} title @param {Rect} view @param {Node[]} shapes @param {number} zoom */
function panel(title, view, shapes, zoom = zoomFor(view)) {
  const size = { width: view[2] * zoom, height: view[3] * zoom };
  return box(
    "",
    shape("svg", { role: "img", "aria-label": title, viewBox: view.join(" "), ...size }, ...shapes),
    title,
  );
}

/** @param {string} kind @param {string} path */
function line(kind, path) {
  return shape("path", { class: kind, d: path });
}

/** @param {Picture} picture @param {Pair} shift */
function pictureShape({ rect: [x, y, width, height], url }, [across, down]) {
  return shape("image", {
    x: x + across,
    y: y + down,
    width,
    height,
    href: url,
    preserveAspectRatio: "none",
  });
}

/** @param {"expected" | "found"} kind @param {Mark | null} mark @param {number} arm The anchor's size. */
function markShapes(kind, mark, arm) {
  if (!mark) return [];
  const strokes =
    kind === "expected"
      ? [
          [arm, 0],
          [0, arm],
        ]
      : [
          [arm, arm],
          [arm, -arm],
        ];
  const { anchor } = mark;
  const cross = anchor
    ? strokes.map(([x, y]) => `M${anchor[0] - x},${anchor[1] - y}l${2 * x},${2 * y}`)
    : [];
  return [line(kind, pathOf([mark.tips]) + cross.join(""))];
}

/** @param {Pixel} from @param {Pixel} to @param {number} head The length of its barbs. */
function arrowShapes(from, to, head) {
  const back = Math.atan2(from[1] - to[1], from[0] - to[0]);
  const barbs = [-0.6, 0.6].map(
    (turn) => `M${to}l${head * Math.cos(back + turn)},${head * Math.sin(back + turn)}`,
  );
  const path = `M${from}L${to}${barbs.join("")}`;
  return [line("halo", path), line("arrow", path)];
}

/** The lines between the pixels of a view. @param {Rect} view */
function pixelGrid([x, y, width, height]) {
  const columns = Array.from({ length: width }, (_, step) => `M${x + step},${y}v${height}`);
  const rows = Array.from({ length: height }, (_, step) => `M${x},${y + step}h${width}`);
  return line("pixels", [...columns, ...rows].join(""));
}
