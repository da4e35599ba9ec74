// A sprite under the diamonds and anchors of a finding, and a magnified view of its slip.

/** The length of an arrow's barbs and of an anchor's arms, in CSS pixels. */
const MARK_SIZE = 7;

/** @param {ArtFigure} art */
function artFigure(art) {
  const { canvas, image, expected, found, slip } = art;
  const tips = [expected, found].flatMap((mark) => mark?.tips ?? []);
  const whole = grown(around([[0, 0], canvas, ...tips]), 2);
  const title = `Canvas: ${canvas.join("×")} px`;
  const panels = slip?.has_moved
    ? [artPanel(art, "Before", whole, image, "before"), artPanel(art, "After", whole, image, "now")]
    : [artPanel(art, title, whole, image, "now")];
  const details = [];
  if (slip?.detail) {
    const [view, pixels] = slip.detail;
    if (slip.has_moved) details.push(artPanel(art, "Before, magnified", view, pixels, "before"));
    details.push(
      artPanel(art, slip.has_moved ? "After, magnified" : "Magnified", view, pixels, "now"),
    );
  }
  const legends = [
    expected && make("span", { className: "expected" }, `━ ${expected.legend}`),
    found && make("span", { className: "found" }, `╍ ${found.legend}`),
    slip && make("span", { className: "arrow" }, "→ the way to move it"),
  ];
  const rows = slip?.has_moved ? [panels, details] : [[...panels, ...details]];
  return make(
    "figure",
    { className: "stack" },
    ...rows.map((row) => box("panels", ...row)),
    make("figcaption", {}, ...legends.flatMap((legend) => legend ?? [])),
  );
}

/**
 * The lock keeps no pixels, so the art before its move is today's art, put back.
 * @param {ArtFigure} art @param {string} title @param {Rect} view @param {Picture | null} picture
 * @param {"before" | "now"} when
 */
function artPanel({ canvas, expected, found, slip }, title, view, picture, when) {
  const size = MARK_SIZE / zoomFor(view);
  const isMagnified = view === slip?.detail?.[0];
  /** @type {Pair} */
  const shift =
    slip && when === "before" ? [slip.to[0] - slip.from[0], slip.to[1] - slip.from[1]] : [0, 0];
  const shapes = [shape("rect", { class: "canvas", width: canvas[0], height: canvas[1] })];
  if (picture) shapes.push(pictureShape(picture, shift));
  if (isMagnified) shapes.push(pixelGrid(view));
  shapes.push(...markShapes("expected", expected, size));
  if (when === "now") {
    shapes.push(...markShapes("found", found, size));
    if (slip) shapes.push(...arrowShapes(slip.from, slip.to, size));
  }
  return panel(title, view, shapes);
}
