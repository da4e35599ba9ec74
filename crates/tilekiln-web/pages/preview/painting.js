// What has been painted in the sandbox, its history, and the tiles that draw it.

const MOST_UNDOS = 50;
const STORAGE_KEY = `tilekiln painting in ${location.pathname}`;

/** Terrains go by their names, which outlive a build. An empty name is no terrain. */
class Painting {
  /** @param {Tiling} tiling */
  constructor(tiling) {
    this.tiling = tiling;
    /** @type {{ names: string[], brush: string, set: SetChoice, cells: string[], undos: string[][], redos: string[][] }} */
    this.state = loadStored() ?? {
      names: [],
      brush: "?",
      set: "own",
      cells: island(tiling),
      undos: [],
      redos: [],
    };
    this.follow(tiling);
  }

  /** Takes the terrains of another build. @param {Tiling} tiling */
  follow(tiling) {
    const { state } = this;
    const names = tiling.terrains.map(({ name }) => name);
    const [gone, added] = [
      state.names.filter((name) => !names.includes(name)),
      names.filter((name) => !state.names.includes(name)),
    ];
    if (gone.length === 1 && added.length === 1) {
      const renamed = (/** @type {string} */ name) => (name === gone[0] ? added[0] : name);
      [state.cells, ...state.undos, ...state.redos].forEach((cells) =>
        cells.forEach((name, at) => (cells[at] = renamed(name))),
      );
      state.brush = renamed(state.brush);
    }
    if (state.brush && !names.includes(state.brush))
      state.brush = names[tiling.upward[names.length - 1]];
    [this.tiling, state.names] = [tiling, names];
  }

  /** @param {Cell} cell */
  has(cell) {
    return contains([0, 0, ...this.tiling.size], cell);
  }

  /** The cell's terrain, or -1. @param {Cell} cell @returns {TerrainId} */
  get(cell) {
    return this.has(cell)
      ? this.state.names.indexOf(this.state.cells[cell[1] * this.tiling.size[0] + cell[0]])
      : -1;
  }

  /** @param {Cell} cell @param {string} name */
  set(cell, name) {
    if (this.has(cell)) this.state.cells[cell[1] * this.tiling.size[0] + cell[0]] = name;
  }

  /** Starts a change that is undone as one. */
  begin() {
    const { state } = this;
    const before = [...state.cells];
    return {
      cancel: () => void (state.cells = before),
      end: () => {
        if (before.every((name, at) => name === state.cells[at])) return;
        [state.undos, state.redos] = [[...state.undos, before].slice(-MOST_UNDOS), []];
      },
    };
  }

  /** @param {"undos" | "redos"} from */
  travel(from) {
    const cells = this.state[from].pop();
    if (!cells) return;
    this.state[from === "undos" ? "redos" : "undos"].push(this.state.cells);
    this.state.cells = cells;
  }

  save() {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.state));
    } catch {
      // The browser keeps nothing for this page, so the painting lasts until it is closed.
    }
  }

  /** The tiles in the order to draw them, each with the cell or the corner that it is on. */
  tiles() {
    const tiles = [...this.tilesFrom("dual"), ...this.tilesFrom("blob")];
    return tiles.sort((a, b) => a.pass - b.pass || a.row - b.row || a.column - b.column);
  }

  /** The tiles of the terrains that are drawn with one set. @param {TileSet} set */
  tilesFrom(set) {
    const { terrains, upward, bottom } = this.tiling;
    const drawing = (/** @type {TerrainId} */ id) => terrains[id][this.state.set];
    const { steps, slots, places } = this.tiling[set];
    return places.flatMap(({ cell, variants }) => {
      const near = steps.map((step) => this.get(plus(cell, step)));
      const present = (set === "blob" ? [this.get(cell)] : near).flatMap(
        (id) => terrains[id]?.layers ?? [],
      );
      const replaced = present.flatMap((id) => drawing(id).replaces);
      const layers = upward.filter((id) => present.includes(id) && !replaced.includes(id));
      if (set === "dual" && present.length === 0 && bottom !== null) layers.push(bottom);
      return layers.flatMap((id) => {
        const { set: ownSet, slots: names, pass } = drawing(id);
        if (ownSet !== set) return [];
        const mask = near.reduce(
          (sum, other, bit) => sum | (Number(terrains[id].joins.includes(other)) << bit),
          0,
        );
        const slot = names[slots[mask]];
        const at = set === "blob" ? cell : minus(cell, [0.5, 0.5]);
        const order = { pass, row: cell[0] + cell[1], column: cell[0] };
        return slot.length > 0 ? [{ name: slot[variants[slot.length]], at, ...order }] : [];
      });
    });
  }
}

function loadStored() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    return undefined;
  }
}

/** Something to start from: uneven rings of the terrain that has the most layers. @param {Tiling} tiling */
function island({ terrains, size: [width, height] }) {
  const { layers } = terrains.reduce((most, one) =>
    one.layers.length > most.layers.length ? one : most,
  );
  return Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const fromCentre =
      Math.hypot(x - (width - 1) / 2, y - (height - 1) / 2) +
      0.9 * Math.sin(x * 1.3) * Math.cos(y * 0.9);
    const ring = Math.floor((1 - fromCentre / (0.57 * width)) * layers.length);
    return ring < 0 && layers.length === 1
      ? ""
      : terrains[layers[Math.min(Math.max(ring, 0), layers.length - 1)]].name;
  });
}
