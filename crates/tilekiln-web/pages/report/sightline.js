// A plan of a map around a hidden cell, with its tall cells as blocks.

/** Taller cells are drawn this many blocks high, so that they do not hide the plan. */
const MOST_BLOCKS = 2;
const BLOCK_RISE = 0.8;

/** @param {Sightline} sightline */
function sightlineFigure({ origin, heights, hidden, occluders, depth }) {
  /** The top, right, bottom and left tips of a cell. @param {Cell} cell @returns {Pixel[]} */
  const diamond = ([x, y], rise = 0) => {
    const [across, down] = [2 * (x - y), x + y - rise];
    return [
      [across, down - 1],
      [across + 2, down],
      [across, down + 1],
      [across - 2, down],
    ];
  };
  /** @param {string} kind @param {Cell} cell */
  const block = (kind, cell) => {
    const top = diamond(cell, BLOCK_RISE * Math.min(heights[cell[1]][cell[0]], MOST_BLOCKS));
    const foot = diamond(cell);
    const sides = [1, 3].map((tip) => [top[tip], foot[tip], foot[2], top[2]]);
    return line(kind, pathOf([...sides, top]));
  };
  const cells = heights.flatMap((row, y) => row.map((_, x) => /** @type {Cell} */ ([x, y])));
  const tall = cells
    .filter(([x, y]) => heights[y][x] > 0)
    .sort((a, b) => a[0] + a[1] - b[0] - b[1]);
  const hides = new Set(occluders.map(String));
  const floors = cells.map((cell) => diamond(cell));
  const shapes = [
    line("floor", pathOf(floors)),
    ...tall.map((cell) => block(hides.has(String(cell)) ? "occluder" : "tall", cell)),
    line("hidden-cell", pathOf([diamond(hidden)])),
  ];

  const view = grown(around(floors.flat()), 2);
  const onMap = (/** @type {Cell} */ [x, y]) => `(${origin[0] + x}, ${origin[1] + y})`;
  const title = `Cells ${onMap([0, 0])} to ${onMap(cells[cells.length - 1])}`;
  const beyond =
    depth > occluders.length ? `, and ${depth - occluders.length} beyond this part` : "";
  return make(
    "figure",
    { className: "stack" },
    box("panels", panel(title, view, shapes, Math.min((2 * PANEL_SIDE) / view[2], 16))),
    make(
      "figcaption",
      {},
      make("span", { className: "hidden-cell" }, `◆ the cell ${onMap(hidden)}`),
      make("span", { className: "occluder" }, `◆ what hides it${beyond}`),
      make("span", { className: "tall" }, "◆ other tall cells"),
    ),
  );
}
