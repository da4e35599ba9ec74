import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ROOT, Studio, differences, installed, program, speckled } from "./studio.js";

const { CURRENT_TILED, TILEKILN_CORPUS } = process.env;
const [TILED, RASTERIZER] = [
  installed("tiled", "TILED"),

  // That of 1.8 crops image layers, and puts an infinite isometric map off its picture.
  CURRENT_TILED
    ? path.join(CURRENT_TILED, "../tmxrasterizer")
    : installed("tmxrasterizer", "TMXRASTERIZER"),
];
const needsCurrent = !CURRENT_TILED && "CURRENT_TILED names no Tiled from 1.11 on";

/** The share of the pixels that either picture draws which differ by more than 2 levels. */
function unlikeness(studio, map, name) {
  studio.run(RASTERIZER, "--no-smoothing", map, "tiled.png");
  const [found, wanted] = [`out/default/maps/${name}.png`, "tiled.png"].map((file) =>
    studio.picture(file),
  );
  assert.deepEqual([found.width, found.height], [wanted.width, wanted.height]);
  let [drawn, unlike] = [0, 0];
  for (let at = 0; at < found.data.length; at += 4) {
    const [a, b] = [found.data[at + 3], wanted.data[at + 3]];
    if (a === 0 && b === 0) continue;
    const gap = (channel) =>
      Math.abs(found.data[at + channel] * a - wanted.data[at + channel] * b) / 255;
    drawn += 1;
    unlike += Math.max(gap(0), gap(1), gap(2), Math.abs(a - b)) > 2;
  }
  assert.ok(drawn > 1000);
  return unlike / drawn;
}

/** Every way to place a tile, with all the flips. */
function everything(orientation, infinite, order) {
  const gids = (seed) =>
    Array.from({ length: 16 }, (_, at) => ((at * 7 + seed) % 7) + 1 + ((at + seed) % 8) * 2 ** 29);
  const layer = (seed, attributes) => {
    const cells = infinite
      ? `<chunk x="${4 * seed - 8}" y="-4" width="4" height="4">${gids(seed)}</chunk>`
      : gids(seed);
    return `<layer name="l${seed}" width="4" height="4" ${attributes}><data encoding="csv">${cells}</data></layer>`;
  };
  return `<map version="1.8" orientation="${orientation}" renderorder="${order}" width="4" height="4" tilewidth="32" tileheight="16" infinite="${infinite}">
  <tileset firstgid="1" name="sheet" tilewidth="32" tileheight="24" margin="2" spacing="3"><tileoffset x="3" y="5"/><image source="sheet.png" trans="0e1625"/></tileset>
  <tileset firstgid="7" name="loose" tilewidth="20" tileheight="40" columns="0" objectalignment="top"><tile id="0"><image source="post.png"/></tile></tileset>
  ${infinite ? "" : '<imagelayer name="sky" offsetx="6" offsety="4"><image source="sky.png"/></imagelayer>'}
  ${layer(0, "")}
  <group name="g" offsetx="5" offsety="-8" opacity="0.8">${layer(1, 'offsety="-3" opacity="0.5"')}</group>
  ${layer(2, 'visible="0"')}
  ${layer(3, 'offsetx="40" tintcolor="#ff8040"')}
  <objectgroup name="o" draworder="index">
    <object id="1" gid="2" x="32" y="32" width="32" height="24"/>
    <object id="2" gid="${7 + 2 ** 31}" x="16" y="16" width="40" height="80"/>
    <object id="3" gid="7" x="48" y="16" width="20" height="40" rotation="90"/>
  </objectgroup></map>`;
}

for (const [orientation, infinite, order] of [
  ["isometric", 0, "right-down"],
  ["isometric", 1, "right-down"],
  ["orthogonal", 0, "left-up"],
  ["orthogonal", 1, "right-down"],
]) {
  test(
    `an ${orientation} map${infinite ? " with no bounds" : ""} is drawn as Tiled does, from XML and from JSON`,
    { skip: needsCurrent },
    () => {
      const shape = orientation === "isometric" ? orientation : "square";
      const studio = new Studio(`exports = ["preview"]
grid = { shape = "${shape}", tile = [32, 16] }
maps = [{ match = "*.{tmx,tmj}" }]`);
      studio.draw("sheet", speckled(1, 104, 53));
      studio.draw("post", speckled(2, 20, 40, [3, 1, 0, 2]));
      if (!infinite) studio.draw("sky", speckled(3, 50, 30));
      studio.write("assets/a.tmx", everything(orientation, infinite, order));
      studio.run(TILED, "--export-map", "json", "assets/a.tmx", "assets/b.tmj");
      studio.build();
      assert.equal(unlikeness(studio, "assets/a.tmx", "a"), 0);
      assert.equal(
        differences(
          studio.picture("out/default/maps/b.png"),
          studio.picture("out/default/maps/a.png"),
        ),
        0,
      );
    },
  );
}

test("the sample's island is drawn as Tiled does", () => {
  const studio = new Studio(fs.readFileSync(path.join(ROOT, "config/tilekiln.toml")));
  fs.cpSync(path.join(ROOT, "assets"), studio.path("assets"), { recursive: true });
  studio.build();
  assert.equal(unlikeness(studio, "assets/maps/island.tmx", "maps/island"), 0);
});

for (const [folder, name, grid] of [
  ["tiled", "isometric_grass_and_water", "tile = [64, 32]"],
  ["tiled", "orthogonal-outside", 'shape = "square", tile = [16, 16]'],
  ["kenney-dungeon/tiled", "Sample", "tile = [256, 128]"],
]) {
  test(
    `the tile layers of ${folder}/${name} are drawn as Tiled does`,
    { skip: !TILEKILN_CORPUS && "TILEKILN_CORPUS is not set" },
    (t) => {
      const studio = new Studio(`exports = ["preview"]
grid = { ${grid} }
assets = [{ match = "*", base = "auto" }]
maps = [{ match = "${name}.tmx" }]`);
      fs.cpSync(path.join(TILEKILN_CORPUS, "games", folder), studio.path("assets"), {
        recursive: true,
      });
      const file = `assets/${name}.tmx`;
      studio.build();
      // Tiled draws the outlines of shapes too.
      studio.write(file, studio.read(file).replace(/<objectgroup id[^]*<\/objectgroup>/, ""));
      studio.build();
      const share = unlikeness(studio, file, name);
      t.diagnostic(`${100 * share}% of the pixels differ`);
      assert.ok(share <= 0.001);
    },
  );
}

test(
  "what Tiled's brush paints and stamps comes back on the same cells",
  { skip: needsCurrent },
  () => {
    const studio = Studio.sample(["tiled", "preview"]);
    studio.build();
    const tilesets = ["tiles/terrains/grass.blob", "tiles/terrains/sand.dual", "sprites"].map(
      (name, at) =>
        `<tileset firstgid="${1 + 200 * at}" source="../out/default/tiled/${name}.tsx"/>`,
    );
    studio.write(
      "assets/level.tmx",
      `<map orientation="isometric" width="10" height="10" tilewidth="32" tileheight="16">${tilesets.join("")}</map>`,
    );
    studio.run(
      CURRENT_TILED,
      "--evaluate",
      path.join(import.meta.dirname, "paint.tiled.js"),
      studio.path("assets/level.tmx"),
    );
    studio.write(
      "config/tilekiln.toml",
      studio.read("config/tilekiln.toml").replace(/^\[boards[^]*/m, "") +
        '[[maps]]\nmatch = "level.tmx"\n',
    );
    studio.run(program("tilekiln"), "accept");
    for (const tree of ["props/tree", "props/oak"]) {
      for (const folder of ["assets", "assets/themes/voxel"])
        fs.renameSync(
          studio.path(`${folder}/props/tree.png`),
          studio.path(`${folder}/${tree}.png`),
        );
      fs.rmSync(studio.path("out"), { recursive: true });
      studio.build();
      const { blob, dual, sprites } = JSON.parse(
        studio.run(program("runtime_map"), "out", "level"),
      );
      assert.deepEqual(
        blob,
        [
          [1, 1],
          [2, 1],
          [1, 2],
          [2, 2],
          [6, 2],
          [7, 2],
        ].map((cell) => [cell, "terrains/grass"]),
      );
      assert.deepEqual(
        dual,
        [
          [2, 8],
          [4, 8],
        ].map((corner) => [corner, "terrains/sand"]),
      );
      const onCell = (name, at) => [{ x: 256 * (4 + at), y: 256 * (5 + at), z: 0 }, name];
      assert.deepEqual(sprites, [tree, "blocks/platform", "props/table"].map(onCell));
      assert.equal(unlikeness(studio, "assets/level.tmx", "level"), 0);
    }
  },
);
