// The view in which terrains are painted.

/** @type {{ painting?: Painting, cursor?: Cell }} */
const sandbox = {};

/** @param {Art} art */
function sandboxView(art) {
  const { grid, tiling } = art;
  if (!grid || tiling.terrains.length === 0) {
    return [
      remark(
        "There are no terrains. Give a sheet a terrain layout, or add a [terrains.NAME] section.",
      ),
    ];
  }
  const painting = (sandbox.painting ??= new Painting(tiling));
  const { state } = painting;
  painting.follow(tiling);
  // Every change ends by making the view anew.
  painting.save();

  const viewport = new Viewport(sandboxSubject(art, grid, painting));
  const clear = () => {
    const change = painting.begin();
    state.cells.fill("");
    change.end();
  };
  const setButton = (/** @type {SetChoice} */ set, /** @type {string} */ label) =>
    action(label, () => (state.set = set), { ariaPressed: String(state.set === set) });
  const bar = box(
    "bar",
    box(
      "group",
      setButton("own", "As made"),
      setButton("blob", "Blob"),
      setButton("dual", "Dual grid"),
    ),
    box(
      "group",
      action("Undo", () => painting.travel("undos"), {
        ariaDisabled: String(state.undos.length === 0),
      }),
      action("Redo", () => painting.travel("redos"), {
        ariaDisabled: String(state.redos.length === 0),
      }),
      action("Clear", clear),
    ),
    lookMenu(art),
    viewport.zoomControls(),
  );
  const brush = (/** @type {string} */ name) =>
    action(name || "Erase", () => (state.brush = name), {
      className: "brush",
      ariaPressed: String(state.brush === name),
    });
  const brushes = tiling.upward.map((id) => {
    const { name, blob } = tiling.terrains[id];
    const swatch = art.sprites.named(blob.slots.flat().at(-1) ?? "");
    const element = brush(name);
    element.prepend(
      swatch ? thumbnail(art, [swatch], { zoom: 0, room: 40, hasGuides: false }) : "",
    );
    return element;
  });
  const composed = tiling.terrains.find(({ name }) => name === state.brush)?.composed ?? [];
  const panel = sidePanel(
    "terrains",
    ...brushes,
    brush(""),
    composed.length > 0 ? remark(`Composed from other pieces: ${composed.join(", ")}.`) : "",
    remark(
      "Drag to paint; the right button erases. Pan with the middle button, Shift or two fingers. By keyboard: the arrows, Space and Delete.",
    ),
  );
  return [bar, box("split", viewport.element, panel)];
}

/** @param {Art} art @param {Grid} grid @param {Painting} painting @returns {Subject} */
function sandboxSubject(art, grid, painting) {
  const { size, terrains } = art.tiling;
  const heightOf = (/** @type {Cell} */ cell) =>
    (terrains[painting.get(cell)]?.blocks ?? 0) * grid.block_px;
  const tallest = Math.max(...terrains.map(({ blocks }) => blocks)) * grid.block_px;
  /** How high the top or the side that is seen at a point is. @param {Pixel} pixel */
  const liftAt = (pixel) => {
    let lift = tallest;
    while (lift > 0 && heightOf(toCell(grid, plus(pixel, [0, lift]))) < lift) lift--;
    return lift;
  };
  const paint = (/** @type {Cell} */ cell, /** @type {string} */ name) => {
    const change = painting.begin();
    painting.set(cell, name);
    change.end();
    render();
  };
  const [left, top, width, height] = around(
    floorOf(grid, times(minus(size, [1, 1]), 0.5), plus(size, [1, 1])),
  );
  return {
    key: "terrains",
    label: "The map to paint. The arrow keys choose a cell, Space paints it, and Delete erases it",
    bounds: [left, top - tallest, width, height + tallest],
    paint(context) {
      const now = performance.now();
      for (const { name, at } of painting.tiles()) {
        const sprite = tileFrame(art, name, now);
        if (sprite) drawSprite(context, art, chosenLook(art), sprite, toScreen(grid, at));
      }
    },
    guide(context) {
      const { cursor } = sandbox;
      const empty = art.tiling.blob.places.filter(({ cell }) => painting.get(cell) < 0);
      outline(
        context,
        "lattice",
        empty.map(({ cell }) => floorOf(grid, cell)),
      );
      if (!cursor || !painting.has(cursor)) return;
      outline(context, "pointed", [
        floorOf(grid, cursor).map((corner) => minus(corner, [0, heightOf(cursor)])),
      ]);
    },
    hover(pixel) {
      sandbox.cursor = pixel && toCell(grid, plus(pixel, [0, liftAt(pixel)]));
      return "";
    },
    drag(start, erases) {
      // A stroke keeps to the height at which it began, or it would climb what it has just painted.
      const lift = liftAt(start);
      const [change, name] = [painting.begin(), erases ? "" : painting.state.brush];
      let last = toCell(grid, plus(start, [0, lift]));
      const move = (/** @type {Pixel} */ pixel) => {
        const next = toCell(grid, plus(pixel, [0, lift]));
        cellsBetween(last, next).forEach((cell) => painting.set(cell, name));
        last = next;
        repaint();
      };
      move(start);
      const end = () => {
        change.end();
        render();
      };
      return { move, end, cancel: change.cancel };
    },
    press({ key }) {
      const cursor =
        sandbox.cursor && painting.has(sandbox.cursor) ? sandbox.cursor : rounded(times(size, 0.5));
      const next = plus(cursor, ARROWS[key] ?? [0, 0]);
      const [paints, erases] = [
        [" ", "Enter"].includes(key),
        ["Delete", "Backspace"].includes(key),
      ];
      if (!ARROWS[key] && !paints && !erases) return false;
      sandbox.cursor = painting.has(next) ? next : cursor;
      if (paints || erases) paint(cursor, paints ? painting.state.brush : "");
      return true;
    },
  };
}

/** A line of cells, each of which shares a side with the next. @param {Cell} from @param {Cell} to */
function cellsBetween(from, to) {
  const [across, down] = minus(to, from).map(Math.abs);
  const cells = [from];
  for (let [x, y] = [0, 0]; x < across || y < down;) {
    if ((x + 0.5) * down < (y + 0.5) * across) x++;
    else y++;
    cells.push(plus(from, [x * Math.sign(to[0] - from[0]), y * Math.sign(to[1] - from[1])]));
  }
  return cells;
}

addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (currentRoute().view !== "terrains" || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  sandbox.painting?.travel(key === "z" && !event.shiftKey ? "undos" : "redos");
  render();
});
