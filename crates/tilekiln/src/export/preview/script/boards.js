// Each board in every theme, with what stands in front of each cell.

/** @param {Art} art */
function boardsView(art) {
  const { grid, boards } = art.manifest;
  if (!grid || Object.keys(boards).length === 0) {
    return [remark("There are no boards. Add a [boards.NAME] section to see art in place.")];
  }
  return Object.entries(boards).map(([name, board]) => boardSection(art, grid, name, board));
}

/** @param {Art} art @param {Grid} grid @param {string} name @param {Board} board */
function boardSection(art, grid, name, board) {
  const { bounds, sprites } = art.drawings[name];
  const columns = art.images.size > 1 ? 2 : 1;
  /** @type {Stage[]} */
  const stages = [];
  const point = (/** @type {Cell | undefined} */ cell) =>
    stages.forEach((stage) => stage.outline("pointed", cell ? [floorOf(grid, cell)] : []));

  const cards = [...art.images].map(([theme, pages]) => {
    const stage = new Stage(bounds, [Math.max(innerWidth / columns - 64, 640), Infinity]);
    tilePlayer(stage, pages, art.manifest.sprites)(sprites);
    stage.outline(
      "over",
      board.violations.map(({ cell }) => floorOf(grid, cell)),
    );
    stage.element.onpointermove = stage.element.onpointerleave = (event) => {
      const cell =
        event.type === "pointermove" ? pick(grid, board.size, stage.pixelUnder(event)) : undefined;
      point(cell);
      showTip(cell ? cellFacts(board, cell) : "", event);
    };
    stages.push(stage);
    return card(theme, "", stage);
  });

  const cap = board.max_occlusion;
  const verdict =
    cap === undefined
      ? "no occlusion cap"
      : `${counted(board.violations.length, "cell")} over the occlusion cap of ${cap}`;
  return make(
    "section",
    {},
    make(
      "div",
      { className: "bar" },
      make("h2", {}, name),
      remark(`${board.size.join("×")} cells, ${verdict}`),
    ),
    make("div", { className: "cards" }, ...cards),
    depthTable(board, point),
  );
}

/** @param {Board} board @param {Cell} cell */
function cellFacts(board, [x, y]) {
  const stack = board.cells[y][x].join("\n") || "empty";
  return `Cell ${x}, ${y}\nheight ${board.heights[y][x]}, depth ${board.depth[y][x]}\n${stack}`;
}

/** @param {Board} board @param {(cell?: Cell) => void} point */
function depthTable(board, point) {
  const depth = (/** @type {Cell} */ [x, y]) => board.depth[y][x];
  const cells = board.order.filter((cell) => depth(cell) > 0).sort((a, b) => depth(b) - depth(a));
  const body = make("tbody", { onpointerleave: () => point() });
  for (const cell of cells) {
    const [x, y] = cell;
    const facts = [`${x}, ${y}`, depth(cell), board.heights[y][x], board.cells[y][x].join(" + ")];
    const className = depth(cell) > (board.max_occlusion ?? Infinity) ? "error" : "";
    const columns = facts.map((fact) => make("td", {}, String(fact)));
    body.append(make("tr", { className, onpointerenter: () => point(cell) }, ...columns));
  }
  const head = make(
    "tr",
    {},
    ...["Cell", "Depth", "Height", "Holds"].map((title) => make("th", {}, title)),
  );
  return make(
    "details",
    { open: cells.length > 0 },
    make("summary", {}, `${counted(cells.length, "cell")} with something tall in front`),
    make("div", { className: "scroll" }, make("table", {}, make("thead", {}, head), body)),
  );
}
