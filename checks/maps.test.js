// Compares tilekiln's pictures of Tiled maps with the pictures that Tiled's own rasterizer draws.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import {
  ROOT,
  TestProject,
  builtProgram,
  countDifferences,
  findProgram,
  patternImage,
  solidImage,
} from "./helpers.js";
import { fractionDifferent, skipWithoutCurrentTiled } from "./rasterizer.js";

const { CURRENT_TILED, TILEKILN_CORPUS } = process.env;
const TILED = findProgram("tiled", "TILED");
/**
 * Returns the XML of a map that places tiles in every way that Tiled can: flipped, offset, tinted,
 * translucent, hidden, grouped, and as scaled or rotated objects.
 */
function mapWithEveryFeature(orientation, infinite, order) {
  // Each id selects one of the seven tiles, and its top three bits are Tiled's flip flags.
  const gids = (seed) =>
    Array.from(
      { length: 16 },
      (_, index) => ((index * 7 + seed) % 7) + 1 + ((index + seed) % 8) * 2 ** 29,
    );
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
    { skip: skipWithoutCurrentTiled },
    () => {
      const shape = orientation === "isometric" ? orientation : "square";
      const project = new TestProject(`exports = ["preview"]
grid = { shape = "${shape}", tile = [32, 16] }
maps = [{ match = "*.{tmx,tmj}" }]`);
      project.writeSprite("sheet", patternImage(1, 104, 53));
      project.writeSprite("post", patternImage(2, 20, 40, [3, 1, 0, 2]));
      if (!infinite) project.writeSprite("sky", patternImage(3, 50, 30));
      project.write("assets/a.tmx", mapWithEveryFeature(orientation, infinite, order));
      project.run(TILED, "--export-map", "json", "assets/a.tmx", "assets/b.tmj");

      project.run(CURRENT_TILED, "--export-map", "tmx", "assets/a.tmx", "assets/c.tmx");
      // All that either version of Tiled writes is accounted for.
      const report = JSON.parse(project.run(builtProgram("tilekiln"), "build", "--format", "json"));
      assert.deepEqual(
        report.findings.filter(({ rule }) => rule === "map-feature-ignored"),
        [],
      );
      assert.equal(fractionDifferent(project, "assets/a.tmx", "a"), 0);
      assert.equal(
        countDifferences(
          project.readImage("out/default/maps/b.png"),
          project.readImage("out/default/maps/a.png"),
        ),
        0,
      );
    },
  );
}

/** Returns the XML of a map with the features that draw a tile or an image at another size, or more than once. */
function mapWithStretchedTiles(orientation) {
  const tiles = `<tile id="0"><image source="small.png"/></tile><tile id="1"><image source="wide.png"/></tile>
    <tile id="2"><image source="cell.png"/><animation><frame tileid="0" duration="99"/><frame tileid="2" duration="99"/></animation></tile>`;
  return `<map version="1.10" orientation="${orientation}" width="4" height="2" tilewidth="32" tileheight="16">
  <tileset firstgid="1" name="own" tilewidth="32" tileheight="16" columns="0">${tiles}</tileset>
  <tileset firstgid="4" name="grid" tilewidth="32" tileheight="16" columns="0" tilerendersize="grid">${tiles}</tileset>
  <tileset firstgid="7" name="fit" tilewidth="32" tileheight="16" columns="0" tilerendersize="grid" fillmode="preserve-aspect-fit">${tiles}</tileset>
  <imagelayer name="sky" offsetx="3" offsety="2" repeatx="1"><image source="sky.png"/></imagelayer>
  <layer name="l" width="4" height="2"><data encoding="csv">3,4,5,6,7,8,0,1</data></layer>
  <objectgroup name="o"><object id="1" gid="7" x="16" y="32" width="32" height="32" opacity="0.5"/></objectgroup></map>`;
}

for (const [orientation, shape] of [
  ["isometric", "isometric"],
  ["orthogonal", "square"],
]) {
  test(
    `stretched tiles and a repeating image are drawn as Tiled does on an ${orientation} map`,
    { skip: skipWithoutCurrentTiled },
    () => {
      const project = new TestProject(`exports = ["preview"]
grid = { shape = "${shape}", tile = [32, 16] }
assets = [{ match = "*", base = "none" }]
maps = [{ match = "*.{tmx,tmj}" }]`);
      // The tiles are of one colour each, since Tiled does not smooth what it stretches.
      project.writeSprite("small", solidImage([200, 0, 0, 255], 16, 8));
      project.writeSprite("wide", solidImage([0, 200, 0, 255], 64, 16));
      project.writeSprite("cell", solidImage([0, 0, 200, 255], 32, 16));
      project.writeSprite("sky", patternImage(3, 20, 9));
      project.write("assets/a.tmx", mapWithStretchedTiles(orientation));
      project.run(CURRENT_TILED, "--export-map", "tmx", "assets/a.tmx", "assets/b.tmx");
      project.run(builtProgram("tilekiln"), "build", "--deny-warnings");
      for (const name of ["a", "b"])
        assert.equal(fractionDifferent(project, "assets/a.tmx", name), 0);
    },
  );
}

test("the sample's island is drawn as Tiled does", () => {
  const project = new TestProject(fs.readFileSync(path.join(ROOT, "config/tilekiln.toml")));
  fs.cpSync(path.join(ROOT, "assets"), project.path("assets"), { recursive: true });
  project.build();
  assert.equal(fractionDifferent(project, "assets/maps/island.tmx", "maps/island"), 0);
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
      const project = new TestProject(`exports = ["preview"]
grid = { ${grid} }
assets = [{ match = "*", base = "auto" }]
maps = [{ match = "${name}.tmx" }]`);
      fs.cpSync(path.join(TILEKILN_CORPUS, "games", folder), project.path("assets"), {
        recursive: true,
      });
      const file = `assets/${name}.tmx`;
      project.build();
      // Remove the object layers, because Tiled draws the outlines of their shapes and tilekiln
      // does not.
      project.write(file, project.read(file).replace(/<objectgroup id[^]*<\/objectgroup>/, ""));
      project.build();
      const fraction = fractionDifferent(project, file, name);
      t.diagnostic(`${100 * fraction}% of the pixels differ`);
      assert.ok(fraction <= 0.001);
    },
  );
}

test(
  "what Tiled's brush paints and stamps comes back on the same cells",
  { skip: skipWithoutCurrentTiled },
  () => {
    const project = TestProject.sample(["tiled", "preview"]);
    project.build();
    const tilesets = ["tiles/terrains/grass.blob", "tiles/terrains/sand.dual", "sprites"].map(
      (name, index) =>
        `<tileset firstgid="${1 + 200 * index}" source="../out/default/tiled/${name}.tsx"/>`,
    );
    project.write(
      "assets/level.tmx",
      `<map orientation="isometric" width="10" height="10" tilewidth="32" tileheight="16">${tilesets.join("")}</map>`,
    );
    project.run(
      CURRENT_TILED,
      "--evaluate",
      path.join(import.meta.dirname, "paint.tiled.js"),
      project.path("assets/level.tmx"),
    );
    project.write(
      "config/tilekiln.toml",
      project.read("config/tilekiln.toml").replace(/^\[boards[^]*/m, "") +
        '[[maps]]\nmatch = "level.tmx"\n',
    );
    project.run(builtProgram("tilekiln"), "accept");
    // The second pass renames the tree, which the map must follow.
    for (const tree of ["props/tree", "props/oak"]) {
      for (const folder of ["assets", "assets/themes/voxel"])
        fs.renameSync(
          project.path(`${folder}/props/tree.png`),
          project.path(`${folder}/${tree}.png`),
        );
      fs.rmSync(project.path("out"), { recursive: true });
      project.build();
      const { blob, dual, sprites } = JSON.parse(
        project.run(builtProgram("runtime_map"), "out", "level"),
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
      const onCell = (name, index) => [{ x: 256 * (4 + index), y: 256 * (5 + index), z: 0 }, name];
      assert.deepEqual(sprites, [tree, "blocks/platform", "props/table"].map(onCell));
      assert.equal(fractionDifferent(project, "assets/level.tmx", "level"), 0);
    }
  },
);
