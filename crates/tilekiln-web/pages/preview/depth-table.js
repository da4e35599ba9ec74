// What stands in front of each cell of a board.

/** @param {Board} board @param {Cell} cell */
function stackOn({ rows, legend }, [x, y]) {
  return legend[[...rows[y]][x]].join(" + ") || "empty";
}

/** The cells that are deeper than this, the deepest first. @param {Board} board @param {number} least */
function cellsDeeperThan({ depths }, least) {
  /** @type {Cell[][]} */
  const byDepth = [];
  depths.forEach((row, y) =>
    row.forEach((depth, x) => depth > least && (byDepth[depth] ??= []).push([x, y])),
  );
  return byDepth.reverse().flat();
}

/** @param {Board} board */
function cellsOverCap(board) {
  return board.cap === null ? [] : cellsDeeperThan(board, board.cap);
}

/** @param {string} key @param {Board} board @param {(cell: Cell) => void} reveal */
function depthTable(key, board, reveal) {
  const cells = cellsDeeperThan(board, 0);
  const isOver = (/** @type {Cell} */ [x, y]) => board.depths[y][x] > (board.cap ?? Infinity);
  const row = (/** @type {Cell} */ [x, y]) => {
    const facts = [
      action(`${x}, ${y}`, () => reveal([x, y])),
      `${board.depths[y][x]}`,
      `${board.heights[y][x]}`,
      stackOn(board, [x, y]),
    ];
    return make(
      "tr",
      { className: isOver([x, y]) ? "error" : "" },
      ...facts.map((fact) => make("td", {}, fact)),
    );
  };
  const table = () => {
    const head = make(
      "tr",
      {},
      ...["Cell", "Depth", "Height", "Holds"].map((title) => make("th", {}, title)),
    );
    const body = make("tbody", {});
    const more = growingList({ key: `depths:${key}`, container: body, first: 50 }, cells, row);
    return [
      keyed(`table:${key}`, box("depths", make("table", {}, make("thead", {}, head), body), more)),
    ];
  };
  const verdict =
    board.cap === null
      ? "No occlusion cap"
      : `${counted(cells.filter(isOver).length, "cell")} over the occlusion cap of ${board.cap}`;
  return box(
    "stack",
    remark(verdict),
    fold(
      `depths:${key}`,
      `${counted(cells.length, "cell")} with something tall in front`,
      table,
      cells.length > 0,
    ),
  );
}
