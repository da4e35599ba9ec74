// Painting terrain. Tiles are looked up in the manifest's table, and chosen as the runtime does.

const SANDBOX_SIDE = 12;
/** The step to each neighbour, by its bit in a raw mask. @type {Cell[]} */
// prettier-ignore
const NEIGHBOURS = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
/** The step from a corner to each of its cells, by bit. @type {Cell[]} */
// prettier-ignore
const AROUND_CORNER = [[-1, -1], [0, -1], [0, 0], [-1, 0]];

const sandbox = {
  /** Terrain names by "x,y": names outlive a build. @type {Map<string, string> | undefined} */
  cells: undefined,
  brush: "",
  /** @type {"blob" | "dual"} */
  set: "blob",
};

/** @param {Art} art */
function sandboxView(art) {
  const { grid, terrains, sprites } = art.manifest;
  const names = Object.keys(terrains);
  if (!grid || names.length === 0) {
    return [
      remark("There are no terrains. Give a sheet a terrain layout in an [[assets]] section."),
    ];
  }
  const layers = new Map(names.map((name) => [name, layersOf(terrains, name)]));
  names.sort((a, b) => layersOf(terrains, a).length - layersOf(terrains, b).length);
  if (!sandbox.cells) {
    sandbox.brush = names[names.length - 1];
    sandbox.cells = island(layersOf(terrains, sandbox.brush));
  }
  const { cells } = sandbox;

  const tiles = names.flatMap((name) =>
    [terrains[name].blob, terrains[name].dual].map((slots) => slots.flat()[0]),
  );
  const [near, far] = [(SANDBOX_SIDE - 1) / 2, SANDBOX_SIDE];
  const extremes = floorOf(grid, [near, near], [far, far]);
  const reach = tiles
    .filter(Boolean)
    .flatMap((tile) => extremes.flatMap((at) => cornersOf(canvasAt(sprites[tile], at))));
  const stage = new Stage(around([...extremes, ...reach]), [innerWidth - 56, innerHeight - 200]);
  const show = tilePlayer(stage, chosenPages(art), sprites);
  const redraw = () => show(sandboxTiles(art, grid, layers, cells));
  redraw();
  stage.outline(
    "lattice",
    inDrawOrder(SANDBOX_SIDE).map((cell) => floorOf(grid, cell)),
  );

  stage.element.classList.add("paintable");
  stage.element.oncontextmenu = (event) => event.preventDefault();
  stage.element.onpointerleave = () => stage.outline("pointed", []);
  stage.element.onpointerdown = stage.element.onpointermove = (event) => {
    const cell = pick(grid, [SANDBOX_SIDE, SANDBOX_SIDE], stage.pixelUnder(event));
    stage.outline("pointed", cell ? [floorOf(grid, cell)] : []);
    if (cell && event.buttons) {
      cells.set(cell.join(), event.buttons === 1 ? sandbox.brush : "");
      redraw();
    }
  };
  const help = card("Drag to paint.", "The right button erases.", stage);
  return [make("section", {}, sandboxTools(art, names), help)];
}

/** @param {Art} art @param {string[]} names */
function sandboxTools(art, names) {
  /** @param {boolean | null} pressed @param {() => void} act @param {...(Node | string)} label */
  const button = (pressed, act, ...label) => {
    const onclick = () => {
      act();
      render();
    };
    return make(
      "button",
      { ariaPressed: pressed === null ? null : String(pressed), onclick },
      ...label,
    );
  };
  const brush = (/** @type {string} */ name, /** @type {(Node | string)[]} */ ...label) =>
    button(sandbox.brush === name, () => (sandbox.brush = name), ...label);
  const set = (/** @type {"blob" | "dual"} */ name, /** @type {string} */ label) =>
    button(sandbox.set === name, () => (sandbox.set = name), label);
  const swatch = (/** @type {string} */ name) =>
    art.manifest.terrains[name].blob
      .flat()
      .slice(0, 1)
      .map((tile) => spriteStage(art, [tile]).canvas);

  const groups = [
    names.map((name) => brush(name, ...swatch(name), name)),
    [brush("", "Erase"), button(null, () => sandbox.cells?.clear(), "Clear")],
    [set("blob", "Blob"), set("dual", "Dual grid")],
  ];
  return make(
    "div",
    { className: "bar" },
    ...groups.map((group) => make("div", { className: "group" }, ...group)),
  );
}

/** What a cell of this terrain draws, from the bottom up.
 * @param {Named<Terrain>} terrains @param {string} name @returns {string[]} */
function layersOf(terrains, name) {
  const { over } = terrains[name];
  return over === undefined ? [name] : [...layersOf(terrains, over), name];
}

/** Something to start from: uneven rings of these layers. @param {string[]} layers */
function island(layers) {
  const cells = new Map();
  for (const [x, y] of inDrawOrder(SANDBOX_SIDE)) {
    const fromCentre = Math.hypot(x - 5.5, y - 5.5) + 0.9 * Math.sin(x * 1.3) * Math.cos(y * 0.9);
    const layer = Math.floor((1 - fromCentre / 6.8) * layers.length);
    cells.set(
      `${x},${y}`,
      layers[Math.min(layer, layers.length - 1)] ?? (layers.length > 1 ? layers[0] : ""),
    );
  }
  return cells;
}

/** @param {number} side */
function inDrawOrder(side) {
  const cells = Array.from(
    { length: side * side },
    (_, at) => /** @type {Cell} */ ([Math.floor(at / side), at % side]),
  );
  return cells.sort((a, b) => a[0] + a[1] - (b[0] + b[1]));
}

/** The tiles of the painted map in the order to draw them, each with its anchor's place.
 * @param {Art} art @param {Grid} grid @param {Map<string, string[]>} layers
 * @param {Map<string, string>} cells @returns {[string, Pixel][]} */
function sandboxTiles({ manifest: { terrains, lut }, passes }, grid, layers, cells) {
  const { set } = sandbox;
  const depth = (/** @type {string} */ name) => layers.get(name)?.length ?? 0;
  const upward = [...layers.keys()].sort((a, b) => depth(a) - depth(b));
  const bottoms = upward.filter((name) => terrains[name].over === undefined);
  const isTall = (/** @type {string} */ name) =>
    Number(layers.get(name)?.some((layer) => terrains[layer].block_height > 0));
  upward.sort((a, b) => isTall(a) - isTall(b));

  const tiles = inDrawOrder(SANDBOX_SIDE + Number(set === "dual")).flatMap(([x, y]) => {
    const stackAt = (/** @type {Cell} */ [east, south]) =>
      layers.get(cells.get(`${x + east},${y + south}`) ?? "") ?? [];
    const mask = (/** @type {Cell[]} */ steps, /** @type {string} */ layer) => {
      const joined = [layer, ...(terrains[layer].connects ?? [])];
      const bits = steps.map((step) => stackAt(step).some((other) => joined.includes(other)));
      return bits.reduce((sum, isSet, bit) => sum | (Number(isSet) << bit), 0);
    };
    const present = set === "blob" ? stackAt([0, 0]) : AROUND_CORNER.flatMap(stackAt);
    const replaced = present
      .filter((layer) => terrains[layer].opaque === set)
      .flatMap((layer) => layers.get(layer)?.slice(0, -1));
    const backdrop = set === "dual" && present.length === 0 && bottoms.length === 1 ? bottoms : [];
    const shown = upward.filter((layer) => present.includes(layer) && !replaced.includes(layer));
    const anchor = toScreen(grid, set === "blob" ? [x, y] : [x - 0.5, y - 0.5]);
    return [...shown, ...backdrop].flatMap((layer) => {
      const index = set === "blob" ? lut.blob[mask(NEIGHBOURS, layer)] : mask(AROUND_CORNER, layer);
      const slot = terrains[layer][set][index];
      return slot.length > 0 ? [{ tile: variantAt(slot, [x, y]), anchor, layer }] : [];
    });
  });
  tiles.sort((a, b) => passes[a.layer][set] - passes[b.layer][set]);
  return tiles.map(({ tile, anchor }) => [tile, anchor]);
}

/** The runtime's choice with seed 0, by SplitMix64. @param {string[]} variants @param {Cell} place */
function variantAt(variants, [x, y]) {
  const mix = (/** @type {bigint} */ input) => {
    let bits = BigInt.asUintN(64, input + 0x9e3779b97f4a7c15n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return bits ^ (bits >> 31n);
  };
  return variants[
    Number(mix(mix(0n) ^ ((BigInt(x) << 32n) | BigInt(y))) % BigInt(variants.length))
  ];
}
