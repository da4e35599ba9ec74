// The map that the user paints in the Terrains tab: its cells, its undo history, and the autotiling
// that turns its cells into tiles.

import { clamp } from "../shared/geometry.js";
import { cellToPixel, contains, minus, plus } from "./geometry.js";
import { Relief } from "./relief.js";

/** @import { Cell } from "../shared/types.js" */
/** @import { Grid, Terrain, TerrainId, TileSet, TileSetChoice, Tiling } from "./types.js" */

const MAX_UNDO_STEPS = 50;
/** The key includes the page's path, so that each project has its own painting. */
const STORAGE_KEY = `tilekiln painting in ${location.pathname}`;

/**
 * The part of a painting that is saved in `localStorage`. It refers to terrains by name, because
 * their ids can change between builds. The empty name means no terrain.
 * @typedef {object} PaintingState
 * @property {string[]} names The terrain names of the latest build, indexed by terrain id.
 * @property {string} brush The terrain that the user paints with.
 * @property {TileSetChoice} set The autotiling scheme to draw with.
 * @property {string[]} cells The terrain of each cell, in row-major order.
 * @property {number[]} heights The height of each corner. See `Relief`.
 * @property {-1 | 0 | 1} lift Whether a stroke lowers the ground, paints it, or raises it.
 * @property {Snapshot[]} undos Earlier states, with the most recent last.
 * @property {Snapshot[]} redos States that were undone, with the most recent last.
 */

/** @typedef {Pick<PaintingState, "cells" | "heights">} Snapshot */

export class Painting {
  /**
   * Restores the saved painting, or starts with an example island if there is none.
   * @param {Tiling} tiling
   * @param {string[]} [cells] The cells of a painting that is not saved, to start with instead.
   */
  constructor(tiling, cells) {
    this.tiling = tiling;
    /** The state as it was when it was last saved or loaded, or undefined if it is never saved. */
    this.synced = cells ? undefined : "";
    /** @type {PaintingState} */
    this.state = (cells ? null : loadSavedState()) ?? {
      names: [],
      // No terrain has this name, so `setTiling` replaces it with the top terrain.
      brush: "?",
      set: "own",
      cells: cells ?? exampleIsland(tiling),
      heights: [],
      lift: 0,
      undos: [],
      redos: [],
    };
    this.setTiling(tiling);
  }

  /**
   * Switches to the terrains of a new build. If exactly one terrain has gone and one has been
   * added, it is taken to be a rename, and the painting keeps those cells.
   * @param {Tiling} tiling
   */
  setTiling(tiling) {
    const { state } = this;
    const names = tiling.terrains.map(({ name }) => name);
    const removed = state.names.filter((name) => !names.includes(name));
    const added = names.filter((name) => !state.names.includes(name));
    if (removed.length === 1 && added.length === 1) this.renameTerrain(removed[0], added[0]);
    if (state.brush && !names.includes(state.brush)) {
      const topTerrain = tiling.upward[names.length - 1];
      state.brush = names[topTerrain];
    }
    this.tiling = tiling;
    state.names = names;
  }

  /**
   * Renames a terrain in the cells, in the undo history and in the brush.
   * @param {string} oldName
   * @param {string} newName
   */
  renameTerrain(oldName, newName) {
    const { state } = this;
    for (const { cells } of [state, ...state.undos, ...state.redos]) {
      for (let index = 0; index < cells.length; index++) {
        if (cells[index] === oldName) cells[index] = newName;
      }
    }
    if (state.brush === oldName) state.brush = newName;
  }

  get relief() {
    return new Relief(this.tiling.size, this.state.heights);
  }

  /** @param {Cell} cell */
  isInBounds(cell) {
    return contains([0, 0, ...this.tiling.size], cell);
  }

  /**
   * Returns the index of a cell in `state.cells`.
   * @param {Cell} cell
   */
  indexOf([x, y]) {
    return y * this.tiling.size[0] + x;
  }

  /**
   * Returns the id of a cell's terrain. It is -1 if the cell is empty or out of bounds, or if its
   * terrain no longer exists.
   * @param {Cell} cell
   * @returns {TerrainId}
   */
  terrainAt(cell) {
    if (!this.isInBounds(cell)) return -1;
    return this.state.names.indexOf(this.state.cells[this.indexOf(cell)]);
  }

  /**
   * Paints a cell with the named terrain, or erases it if the name is empty. A cell that is out of
   * bounds is ignored.
   * @param {Cell} cell
   * @param {string} name
   */
  setTerrain(cell, name) {
    if (this.isInBounds(cell)) this.state.cells[this.indexOf(cell)] = name;
  }

  /**
   * Starts an edit that may change many cells. Call `commit` on the result to record it as one undo
   * step, or `cancel` to put the cells back.
   */
  beginEdit() {
    this.sync();
    const { state } = this;
    const before = this.snapshot();
    return {
      cancel: () => void Object.assign(state, before),
      commit() {
        const isUnchanged =
          before.cells.every((name, index) => name === state.cells[index]) &&
          before.heights.every((height, index) => height === (state.heights[index] ?? 0)) &&
          state.heights.every((height, index) => height === (before.heights[index] ?? 0));
        if (isUnchanged) return;
        state.undos = [...state.undos, before].slice(-MAX_UNDO_STEPS);
        state.redos = [];
      },
    };
  }

  /** @returns {Snapshot} */
  snapshot() {
    return { cells: [...this.state.cells], heights: [...this.state.heights] };
  }

  undo() {
    this.restoreLast(this.state.undos, this.state.redos);
  }

  redo() {
    this.restoreLast(this.state.redos, this.state.undos);
  }

  /**
   * Goes to the last state of one list, and adds the present state to the other.
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  restoreLast(from, to) {
    if (from.length === 0) return;
    to.push(this.snapshot());
    Object.assign(this.state, from.pop());
  }

  /** Saves what has changed in this tab. If nothing has, takes in what another tab has saved. */
  sync() {
    if (this.synced === undefined) return;
    try {
      const text = JSON.stringify(this.state);
      if (text === this.synced) Object.assign(this.state, loadSavedState());
      else localStorage.setItem(STORAGE_KEY, text);
      this.synced = JSON.stringify(this.state);
    } catch {
      // Storage is disabled or full, so the painting will last only until the page is closed.
    }
  }

  /**
   * Returns the tiles that draw the painting, in drawing order. Each has a sprite name and a
   * position in cell coordinates.
   * @param {Grid} grid
   */
  tiles(grid) {
    // Steep hills can hide the ground behind them.
    const canHide = grid.block_px > 2 * grid.steps[0][1];
    /** @type {(tile: { cell: Cell }) => number} */
    const row = ({ cell }) => (grid.hexagon ? cellToPixel(grid, cell)[1] : cell[0] + cell[1]);
    const isFlat = this.relief.isFlat;
    // Only a tile that lies on a cell can follow its slope.
    const choice = isFlat ? this.state.set : "blob";
    const tiles = [...this.autotile("dual", choice), ...this.autotile("blob", choice)];
    tiles.sort((a, b) => row(a) - row(b) || a.cell[0] - b.cell[0] || a.pass - b.pass);
    return canHide && !isFlat ? tiles : tiles.sort((a, b) => a.pass - b.pass);
  }
  /**
   * Chooses the tiles for the terrains that are drawn with one autotiling scheme. The result must
   * match the runtime's autotiler.
   * @param {TileSet} tileSet
   * @param {TileSetChoice} choice
   */
  autotile(tileSet, choice) {
    const { steps, slots: slotByMask, places } = this.tiling[tileSet];
    const tiles = [];
    for (const { cell, variants: variantByCount } of places) {
      const neighbours = steps.map((step) => (step ? this.terrainAt(plus(cell, step)) : -1));
      // A blob tile draws its own cell. A dual-grid tile draws the corner where four cells meet.
      const painted = tileSet === "blob" ? [this.terrainAt(cell)] : neighbours;
      const position = tileSet === "blob" ? cell : minus(cell, [0.5, 0.5]);

      for (const id of this.layersToDraw(painted, tileSet, choice)) {
        const terrain = this.tiling.terrains[id];
        const { set, slots, pass } = terrain[choice];
        if (set !== tileSet) continue;
        const mask = neighbourMask(terrain, neighbours);
        const slot = slotByMask[mask];
        const pieces = tileSet === "blob" ? terrain.pieces : null;
        const shown = pieces?.by_mask[mask].map((piece) => pieces.variants[piece]) ?? [slots[slot]];
        for (const variants of shown.filter(({ length }) => length > 0)) {
          const name = variants[variantByCount[variants.length]];
          tiles.push({ name, terrain, slot, position, pass, cell });
        }
      }
    }
    return tiles;
  }

  /**
   * Returns the terrains to draw at one tile position, from the bottom up. They are the painted
   * terrains and the layers beneath them, without any layer that a higher one replaces.
   * @param {TerrainId[]} painted The terrains of the cells that the tile touches, with -1 for an
   *   empty cell.
   * @param {TileSet} tileSet
   * @param {TileSetChoice} choice
   */
  layersToDraw(painted, tileSet, choice) {
    const { terrains, upward, bottom } = this.tiling;
    const present = painted.flatMap((id) => terrains[id]?.layers ?? []);
    if (present.length === 0 && tileSet === "dual" && bottom !== null) return [bottom];
    const replaced = present.flatMap((id) => terrains[id][choice].replaces);
    return upward.filter((id) => present.includes(id) && !replaced.includes(id));
  }
}

/**
 * Returns a bit mask in which bit N is set if the terrain connects to neighbour N.
 * @param {Terrain} terrain
 * @param {TerrainId[]} neighbours
 */
function neighbourMask(terrain, neighbours) {
  let mask = 0;
  for (const [bit, neighbour] of neighbours.entries()) {
    if (terrain.joins.includes(neighbour)) mask |= 1 << bit;
  }
  return mask;
}

/**
 * Returns the painting that was saved in `localStorage`, or null if there is none or it cannot be
 * read.
 * @returns {PaintingState | null}
 */
function loadSavedState() {
  try {
    const state = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null");
    if (!state || state.heights) return state;
    // A painting that was saved without heights has only cells in its history.
    /** @type {(cells: string[]) => Snapshot} */
    const flat = (cells) => ({ cells, heights: [] });
    return {
      ...state,
      heights: [],
      lift: 0,
      undos: state.undos.map(flat),
      redos: state.redos.map(flat),
    };
  } catch {
    return null;
  }
}

/**
 * Returns the cells of a first painting. It takes the terrain with the most layers, and paints
 * those layers as uneven rings, with the top one in the middle.
 * @param {Tiling} tiling
 */
function exampleIsland({ terrains, size: [width, height] }) {
  let layers = terrains[0].layers;
  for (const terrain of terrains) {
    if (terrain.layers.length > layers.length) layers = terrain.layers;
  }
  const radius = 0.57 * width;
  const cells = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const wobble = 0.9 * Math.sin(x * 1.3) * Math.cos(y * 0.9);
      const distance = Math.hypot(x - (width - 1) / 2, y - (height - 1) / 2) + wobble;
      const ring = Math.floor((1 - distance / radius) * layers.length);
      // A lone terrain would fill the map, so leave the outside empty to show its edges.
      if (ring < 0 && layers.length === 1) cells.push("");
      else cells.push(terrains[layers[clamp(ring, 0, layers.length - 1)]].name);
    }
  }
  return cells;
}
