import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import { AWKWARD, DATA_SECTION, Studio, differences, installed, speckled } from "./studio.js";

const [TILED, RASTERIZER] = [
  installed("tiled", "TILED"),
  installed("tmxrasterizer", "TMXRASTERIZER"),
];

const studio = Studio.sample(["tiled", "preview"]);
studio.draw(`props/${AWKWARD}`, speckled(1, 16, 16));
const manifest = studio.build();

function reexported(file) {
  studio.run(TILED, "--export-tileset", "json", `out/default/tiled/${file}`, "set.json");
  return JSON.parse(studio.read("set.json"));
}

test("Tiled keeps each tile that has a neighbour, with those of the table", () => {
  for (const [name, terrain] of Object.entries(manifest.terrains)) {
    const variants = terrain.blob[46].length;
    const bits = (wangid, places) =>
      places.reduce((sum, at, bit) => sum + (wangid[at] === 1) * 2 ** bit, 0);

    const blob = reexported(`tiles/${name}.blob.tsx`);
    assert.deepEqual(blob.grid, { orientation: "isometric", width: 32, height: 16 });
    assert.equal(blob.wangsets[0].type, "mixed");
    assert.equal(blob.wangsets[0].wangtiles.length, 46 * variants);
    for (const { tileid, wangid } of blob.wangsets[0].wangtiles) {
      assert.equal(bits(wangid, [0, 1, 2, 3, 4, 5, 6, 7]), manifest.lut.blob_masks[tileid % 48]);
    }

    const [dual] = reexported(`tiles/${name}.dual.tsx`).wangsets;
    assert.deepEqual([dual.type, dual.wangtiles.length], ["corner", 15 * variants]);
    dual.wangtiles.forEach(({ tileid, wangid }) =>
      assert.equal(bits(wangid, [7, 1, 3, 5]), tileid % 16),
    );
  }
});

test("tmxrasterizer draws the board as the pipeline does, in every theme", () => {
  for (const theme of Object.keys(manifest.themes)) {
    studio.run(RASTERIZER, "--no-smoothing", `out/${theme}/tiled/inn.tmx`, "board.png");
    const [found, wanted] = [
      studio.picture("board.png"),
      studio.picture(`out/${theme}/boards/inn.png`),
    ];
    // It crops to the floors, and so leaves out the sides of the nearest tile.
    assert.deepEqual([found.width, found.height], [480, 240]);
    assert.equal(differences(found, wanted, { slack: 1 }), 0, theme);
  }
});

test("ids stay when art is added, and names stay text", () => {
  const ids = () =>
    new Map(reexported("sprites.tsx").tiles.map((tile) => [tile.properties[2].value, tile.id]));
  const before = ids();
  assert.ok(before.has(`props/${AWKWARD}`));
  studio.run(RASTERIZER, "out/default/tiled/inn.tmx", "before.png");
  fs.copyFileSync(
    studio.path("out/default/tiled/inn.tmx"),
    studio.path("out/default/tiled/mine.tmx"),
  );

  studio.draw("blocks/a-first", studio.picture("assets/blocks/wall.png"));
  studio.draw("props/wide", speckled(2, 96, 64));
  studio.draw("terrains/grass~4", studio.picture("assets/terrains/grass.png"));
  studio.draw("terrains/a-first", studio.picture("assets/terrains/wood.png"));
  studio.build();
  const after = ids();
  assert.equal(after.size, before.size + 2);
  before.forEach((id, name) => assert.equal(after.get(name), id));
  studio.run(RASTERIZER, "out/default/tiled/mine.tmx", "after.png");
  assert.equal(differences(studio.picture("after.png"), studio.picture("before.png")), 0);
});

test("data arrives as typed properties, on a sprite and on each tile of a terrain", () => {
  const studio = Studio.sample(["tiled"], DATA_SECTION);
  const { data } = studio.build().sprites["blocks/wall"];
  const propertiesIn = (file) => {
    studio.run(TILED, "--export-tileset", "json", `out/default/tiled/${file}`, "set.json");
    return JSON.parse(studio.read("set.json")).tiles.map(({ properties }) =>
      Object.fromEntries(properties.map(({ name, value }) => [name, value])),
    );
  };
  const wanted = { ...data, drops: '["wood",2]', light: '{"radius":4}' };
  assert.deepEqual(
    propertiesIn("objects.tsx").find(({ sprite }) => sprite === "blocks/wall"),
    { ...wanted, anchor_x: 16, anchor_y: 40, sprite: "blocks/wall" },
  );
  const tiles = propertiesIn("tiles/terrains/grass.blob.tsx");
  assert.equal(tiles.length, 47 * manifest.terrains["terrains/grass"].blob[46].length);
  tiles.forEach((properties) => assert.deepEqual(properties, wanted));
});

test("moving tiles arrive with their frames, and variants with their weights", () => {
  const studio = Studio.sample(
    ["tiled"],
    '[terrains.paving]\njoins = "none"\npieces = { "roads/n-s" = "", "roads/e-w" = { weight = 3 } }',
  );
  const { sprites, themes } = studio.build();
  const tilesOf = (name) => {
    studio.run(
      TILED,
      "--export-tileset",
      "json",
      `out/default/tiled/tiles/${name}.blob.tsx`,
      "set.json",
    );
    return JSON.parse(studio.read("set.json")).tiles;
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
  const sheet = studio.picture("out/default/tiled/extruded/terrains/water.blob.png");
  animation.forEach(({ tileid }, at) => {
    const { page, rect, size, offset } = sprites[frames[at]];
    const found = new PNG({ width: rect[2], height: rect[3] });
    PNG.bitblt(studio.picture(`out/${themes.default.pages[page].file}`), found, ...rect);
    const cell = [(tileid % 8) * (size[0] + 2) + 1, Math.floor(tileid / 8) * (size[1] + 2) + 1];
    assert.equal(
      differences(found, sheet, { at: [0, 1].map((axis) => -cell[axis] - offset[axis]) }),
      0,
    );
  });
});
