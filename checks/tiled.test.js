// Loads the Tiled export in Tiled itself, and checks what Tiled makes of it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import {
  HOSTILE_NAME,
  DATA_SECTION,
  TestProject,
  countDifferences,
  findProgram,
  patternImage,
} from "./helpers.js";

const TILED = findProgram("tiled", "TILED");
const RASTERIZER = findProgram("tmxrasterizer", "TMXRASTERIZER");

const project = TestProject.sample(["tiled", "preview"]);
project.writeSprite(`props/${HOSTILE_NAME}`, patternImage(1, 16, 16));
const manifest = project.build();

/** Has Tiled convert one of the exported tilesets to JSON, and returns the parsed result. */
function tilesetAsJson(file) {
  project.run(TILED, "--export-tileset", "json", `out/default/tiled/${file}`, "set.json");
  return JSON.parse(project.read("set.json"));
}

/**
 * Converts a Wang id, which lists a tile's terrain on its eight edges and corners clockwise from
 * the top, to a neighbour mask. Bit N is set if the terrain is at index `positions[N]` of the id.
 */
function wangMask(wangid, positions) {
  let mask = 0;
  for (const [bit, position] of positions.entries()) {
    if (wangid[position] === 1) mask |= 1 << bit;
  }
  return mask;
}

test("Tiled reads the same neighbours for each terrain tile as the manifest's lookup table has", () => {
  for (const [name, terrain] of Object.entries(manifest.terrains)) {
    const variants = terrain.blob[46].length;

    const blob = tilesetAsJson(`tiles/${name}.blob.tsx`);
    assert.deepEqual(blob.grid, { orientation: "isometric", width: 32, height: 16 });
    assert.equal(blob.wangsets[0].type, "mixed");
    assert.equal(blob.wangsets[0].wangtiles.length, 46 * variants);
    for (const { tileid, wangid } of blob.wangsets[0].wangtiles) {
      assert.equal(
        wangMask(wangid, [0, 1, 2, 3, 4, 5, 6, 7]),
        manifest.lut.blob_masks[tileid % 48],
      );
    }

    const [dual] = tilesetAsJson(`tiles/${name}.dual.tsx`).wangsets;
    assert.deepEqual([dual.type, dual.wangtiles.length], ["corner", 15 * variants]);
    dual.wangtiles.forEach(({ tileid, wangid }) =>
      assert.equal(wangMask(wangid, [7, 1, 3, 5]), tileid % 16),
    );
  }
});

test("tmxrasterizer draws the board as the pipeline does, in every theme", () => {
  for (const theme of Object.keys(manifest.themes)) {
    project.run(RASTERIZER, "--no-smoothing", `out/${theme}/tiled/inn.tmx`, "board.png");
    const actual = project.readImage("board.png");
    const expected = project.readImage(`out/${theme}/boards/inn.png`);
    // The rasterizer crops its picture to the floor, which cuts off the sides of the nearest tile.
    assert.deepEqual([actual.width, actual.height], [480, 240]);
    assert.equal(countDifferences(actual, expected, { tolerance: 1 }), 0, theme);
  }
});

test("tile ids do not change when art is added, and names are escaped", () => {
  const ids = () =>
    new Map(tilesetAsJson("sprites.tsx").tiles.map((tile) => [tile.properties[2].value, tile.id]));
  const before = ids();
  assert.ok(before.has(`props/${HOSTILE_NAME}`));
  project.run(RASTERIZER, "out/default/tiled/inn.tmx", "before.png");
  fs.copyFileSync(
    project.path("out/default/tiled/inn.tmx"),
    project.path("out/default/tiled/mine.tmx"),
  );

  project.writeSprite("blocks/a-first", project.readImage("assets/blocks/wall.png"));
  project.writeSprite("props/wide", patternImage(2, 96, 64));
  project.writeSprite("terrains/grass~4", project.readImage("assets/terrains/grass.png"));
  project.writeSprite("terrains/a-first", project.readImage("assets/terrains/wood.png"));
  project.build();
  const after = ids();
  assert.equal(after.size, before.size + 2);
  before.forEach((id, name) => assert.equal(after.get(name), id));
  project.run(RASTERIZER, "out/default/tiled/mine.tmx", "after.png");
  assert.equal(
    countDifferences(project.readImage("after.png"), project.readImage("before.png")),
    0,
  );
});

test("what stands on the ground has its outline as a collision shape", () => {
  const outlineOf = (tile) =>
    tile.objectgroup?.objects[0].polygon.map(({ x, y }) => [x, y]).join(" ");
  const { tiles } = tilesetAsJson("objects.tsx");
  const named = (name) =>
    tiles.find(({ properties }) => properties.some(({ value }) => value === name));
  // Tiled measures along the axes of the cell at the image's bottom left, whose sides are 16 long.
  assert.equal(outlineOf(named("blocks/wall")), "0,0 16,0 16,16 0,16");
  assert.equal(outlineOf(named("props/table")), "-8,-8 24,-8 24,8 -8,8");
  assert.equal(outlineOf(named("roads/n-s")), undefined);
  assert.ok(tilesetAsJson("tiles/terrains/stone.blob.tsx").tiles.every(outlineOf));
});

test("data arrives as typed properties, on a sprite and on each tile of a terrain", () => {
  const project = TestProject.sample(["tiled"], DATA_SECTION);
  const { data } = project.build().sprites["blocks/wall"];
  const propertiesIn = (file) => {
    project.run(TILED, "--export-tileset", "json", `out/default/tiled/${file}`, "set.json");
    return JSON.parse(project.read("set.json")).tiles.map(({ properties }) =>
      Object.fromEntries(properties.map(({ name, value }) => [name, value])),
    );
  };
  const expected = { ...data, drops: '["wood",2]', light: '{"radius":4}' };
  assert.deepEqual(
    propertiesIn("objects.tsx").find(({ sprite }) => sprite === "blocks/wall"),
    { ...expected, anchor_x: 16, anchor_y: 40, sprite: "blocks/wall" },
  );
  const tiles = propertiesIn("tiles/terrains/grass.blob.tsx");
  assert.equal(tiles.length, 47 * manifest.terrains["terrains/grass"].blob[46].length);
  tiles.forEach((properties) => assert.deepEqual(properties, expected));
});

test("moving tiles arrive with their frames, and variants with their weights", () => {
  const project = TestProject.sample(
    ["tiled"],
    '[terrains.paving]\njoins = "none"\npieces = { "roads/n-s" = "", "roads/e-w" = { weight = 3 } }',
  );
  const { sprites, themes } = project.build();
  const tilesOf = (name) => {
    project.run(
      TILED,
      "--export-tileset",
      "json",
      `out/default/tiled/tiles/${name}.blob.tsx`,
      "set.json",
    );
    return JSON.parse(project.read("set.json")).tiles;
  };
  assert.deepEqual(
    tilesOf("paving").map(({ id, probability }) => [id >= 48, probability]),
    Array(47).fill([true, 3]),
  );

  const { frames, ms } = sprites["terrains/water#blob-255-0"].animation;
  const { animation } = tilesOf("terrains/water").find(({ id }) => id === 46);
  assert.deepEqual(
    animation.map(({ duration }) => duration),
    ms,
  );
  const sheet = project.readImage("out/default/tiled/extruded/terrains/water.blob.png");
  animation.forEach(({ tileid }, index) => {
    const { page, rect, size, offset } = sprites[frames[index]];
    const actual = new PNG({ width: rect[2], height: rect[3] });
    PNG.bitblt(project.readImage(`out/${themes.default.pages[page].file}`), actual, ...rect);
    const cell = [(tileid % 8) * (size[0] + 2) + 1, Math.floor(tileid / 8) * (size[1] + 2) + 1];
    assert.equal(
      countDifferences(actual, sheet, { at: [0, 1].map((axis) => -cell[axis] - offset[axis]) }),
      0,
    );
  });
});
