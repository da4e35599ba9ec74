// The views of maps and of boards.

/** A large scene starts with its tiles about this many CSS pixels wide, and not fitted. */
const FIRST_TILE_WIDTH = 32;

const sceneChoices = {
  isEveryTheme: false,
  last: { maps: "", boards: "" },
  /** By a scene's key and a layer's place. @type {Map<string, boolean>} */
  layers: new Map(),
  /** What was last clicked in each scene. @type {Map<string, { cell: Cell, sprite?: string }>} */
  pinned: new Map(),
};

/** @param {Art} art @param {"maps" | "boards"} view @param {string} name */
function scenesView(art, view, name) {
  const scenes = art[view];
  const scene =
    scenes.find((one) => one.name === (name || sceneChoices.last[view])) ??
    scenes.find(hasFailed) ??
    scenes[0];
  if (!scene || !art.grid) {
    const section = view === "maps" ? "[[maps]]" : "[boards.NAME]";
    return [remark(`There are no ${view}. Add a ${section} section to see art in place.`)];
  }
  sceneChoices.last[view] = scene.name;
  const { grid } = art;
  const key = addressOf(view, scene.name);
  const isShown = (/** @type {number} */ layer) =>
    sceneChoices.layers.get(`${key}/${layer}`) ?? !scene.layers[layer]?.[1];
  const themes = art.looks.filter((look) => !look.is_channel);
  const looks = sceneChoices.isEveryTheme ? themes : [chosenLook(art)];
  /** @type {{ cell?: Cell }} */
  const pointed = {};
  const windows = looks.map((look) => {
    const drawing = new SceneDrawing(art, scene, look, isShown);
    return new Viewport(
      sceneSubject(key, grid, scene, drawing, pointed),
      looks.length > 1 ? look.name : "",
    );
  });

  /** @type {[string, string][]} */
  const names = scenes.map((one) => [one.name, hasFailed(one) ? `${one.name} (failed)` : one.name]);
  const bar = box(
    "bar",
    menu(
      view === "maps" ? "Map" : "Board",
      names,
      scene.name,
      (name) => (location.hash = addressOf(view, name)),
    ),
    sceneChoices.isEveryTheme ? "" : lookMenu(art),
    themes.length > 1
      ? checkbox(
          "Every theme",
          sceneChoices.isEveryTheme,
          (isOn) => (sceneChoices.isEveryTheme = isOn),
        )
      : "",
    windows[0].zoomControls(),
  );
  const reveal = (/** @type {Cell} */ cell) => {
    sceneChoices.pinned.set(key, { cell });
    aimCamera(key, toScreen(grid, cell));
  };
  const layers = scene.layers.map(([layer], at) =>
    checkbox(
      layer,
      isShown(at),
      (isOn) => sceneChoices.layers.set(`${key}/${at}`, isOn),
      `layer:${at}`,
    ),
  );
  const panel = sidePanel(
    key,
    ...sceneSummary(art, scene),
    pinnedFacts(scene, sceneChoices.pinned.get(key)),
    scene.board ? depthTable(key, scene.board, reveal) : faultyCells(key, scene, reveal),
    layers.length > 0
      ? fold("layers", "Layers", () => [box("stack results", ...layers.toReversed())], true)
      : "",
  );
  return [bar, box("split", box("viewports", ...windows.map(({ element }) => element)), panel)];
}

/** @param {Scene} scene */
function hasFailed(scene) {
  return scene.faults.level === "error";
}

/** @param {string} key @param {Grid} grid @param {Scene} scene @param {SceneDrawing} drawing
 * @param {{ cell?: Cell }} pointed All themes outline it. @returns {Subject} */
function sceneSubject(key, grid, scene, drawing, pointed) {
  const faulty = scene.board ? cellsOverCap(scene.board) : scene.faults.cells;
  const tile = around(floorOf(grid, [0, 0]));
  /** @param {Pixel} pixel */
  const seenAt = (pixel) => {
    const hit = drawing.pick(pixel);
    const floor = toCell(grid, pixel);
    if (hit)
      return { cell: hit.cell, sprite: hit.sprite.name, layer: scene.layers[hit.layer]?.[0] };
    return contains([...scene.origin, ...scene.size], floor) ? { cell: floor } : undefined;
  };
  return {
    key,
    label: `${scene.name}. The arrow keys pan, + and - zoom, and 0 fits`,
    bounds: scene.drawing.chunks.bounds,
    leastFirstZoom:
      scene.drawing.chunks.contents.length > 1 ? Math.min(FIRST_TILE_WIDTH / tile[2], 1) : 0,
    paint(context, view) {
      drawing.paint(context, view);
      // These are asked for now, so that the first touch finds what it is on.
      drawing.art.value(drawing.silhouettes);
    },
    guide(context, view) {
      const near = grown(view, tile[2]);
      const floors = (/** @type {(Cell | undefined)[]} */ cells) =>
        cells.flatMap((cell) =>
          cell && contains(near, toScreen(grid, cell)) ? [floorOf(grid, cell)] : [],
        );
      outline(context, "fault", floors(faulty));
      outline(context, "chosen", floors([sceneChoices.pinned.get(key)?.cell]));
      outline(context, "pointed", floors([pointed.cell]));
    },
    hover(pixel) {
      const seen = pixel && seenAt(pixel);
      pointed.cell = seen?.cell;
      return seen
        ? [seen.sprite, seen.layer, ...cellFacts(scene, seen.cell)].filter(Boolean).join("\n")
        : "";
    },
    click(pixel) {
      const seen = seenAt(pixel);
      if (seen) sceneChoices.pinned.set(key, seen);
      else sceneChoices.pinned.delete(key);
      render();
    },
  };
}

/** @param {Art} art @param {Scene} scene */
function sceneSummary(art, scene) {
  const theme =
    art.looks.find((look) => look === chosenLook(art) && !look.is_channel) ?? art.looks[0];
  const picture = make(
    "a",
    { href: art.urlOf(`${theme.name}/${scene.picture}`), target: "_blank" },
    "one picture",
  );
  const isTooLarge = scene.drawing.chunks.contents.length === 0;
  return [
    make("h2", {}, scene.name),
    hasFailed(scene) ? make("p", { className: "error level" }, "Failed: this has errors") : "",
    remark(
      `${scene.size.join("×")} cells${isTooLarge ? ", too many to draw here" : ""}. `,
      ...(art.folder ? [] : ["See it as ", picture, "."]),
    ),
  ];
}

/** @param {Scene} scene @param {{ cell: Cell, sprite?: string } | undefined} pinned */
function pinnedFacts(scene, pinned) {
  if (!pinned)
    return remark("Drag to pan, and scroll or pinch to zoom. Click a sprite to name it.");
  const { sprite, cell } = pinned;
  return box(
    "stack results",
    sprite ? link("sprite", sprite, sprite) : "",
    ...cellFacts(scene, cell).map((fact) => remark(fact)),
  );
}

/** @param {Scene} scene @param {Cell} cell */
function cellFacts({ board }, [x, y]) {
  if (board?.depths[y]?.[x] === undefined) return [`Cell ${x}, ${y}`];
  return [
    `Cell ${x}, ${y}`,
    `height ${board.heights[y][x]}, depth ${board.depths[y][x]}`,
    stackOn(board, [x, y]),
  ];
}

/** @param {string} key @param {Scene} scene @param {(cell: Cell) => void} reveal */
function faultyCells(key, { faults: { cells } }, reveal) {
  const buttons = () => [
    box("group", ...cells.map((cell) => action(cell.join(", "), () => reveal(cell)))),
  ];
  return cells.length > 0
    ? fold(`faults:${key}`, `${counted(cells.length, "cell")} with a finding`, buttons, true)
    : "";
}
