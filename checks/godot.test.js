// Loads the Godot export in Godot itself, and compares what Godot sees with the manifest.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import {
  HOSTILE_NAME,
  DATA_SECTION,
  TestProject,
  countDifferences,
  findProgram,
  imageFromDataUrl,
  patternImage,
} from "./helpers.js";

const GODOT = findProgram("godot", "GODOT");
const skip = !GODOT && "Godot 4 is not on the PATH, and GODOT does not name it";

/** Creates a project with a square grid, an animated terrain, and names that need escaping. */
function squareGridProject() {
  const project = new TestProject(`exports = ["godot"]
    grid = { shape = "square", tile = [16, 16] }
    assets = [{ match = "ground/*", terrain = "minitiles" }, { match = "walk_*", frame_ms = 70 }]
terrains.lava = { joins = "none", pieces = { walk = "", rock = { weight = 3 } } }`);
  project.writeSprite("rock", patternImage(4, 16, 16));
  project.writeSprite(`ground/${HOSTILE_NAME}`, patternImage(1, 80, 16));
  [0, 1].forEach((frame) =>
    project.writeSprite(`walk_${frame}`, patternImage(frame, 20, 20, [3, 1, 2, 5])),
  );
  project.writeSprite(HOSTILE_NAME, patternImage(3, 9, 9));
  return project;
}

/**
 * Builds the project, runs godot.gd on its export, and asserts that the tiles, sprites and
 * animations that Godot reports match the manifest. `east` is the expected pixel offset from one
 * cell to the next along x.
 */
function assertGodotMatchesManifest(project, east) {
  const manifest = project.build();
  project.write("project.godot", "config_version=5\n");
  project.write("assets/.gdignore", "");
  fs.copyFileSync(path.join(import.meta.dirname, "godot.gd"), project.path("check.gd"));
  project.run(GODOT, "--headless", "--import");
  project.run(GODOT, "--headless", "--script", "check.gd");
  const seen = JSON.parse(project.read("seen.json"));

  const pages = manifest.themes.default.pages.map(({ file }) => project.readImage(`out/${file}`));
  const assertShows = (png, name, at) => {
    const {
      page,
      rect: [x, y, width, height],
    } = manifest.sprites[name];
    const expected = new PNG({ width, height });
    PNG.bitblt(pages[page], expected, x, y, width, height);
    assert.equal(countDifferences(imageFromDataUrl(png), expected, { at }), 0, name);
  };

  for (const [name, terrain] of Object.entries(manifest.terrains)) {
    for (let neighbours = 0; neighbours < 256; neighbours++) {
      const slot = manifest.lut.blob[neighbours];
      // Godot's brush fills a corner if all four cells around it are painted. Each of these masks
      // selects the three neighbours that share one corner with the middle cell.
      const corners = [0b11000001, 0b111, 0b11100, 0b1110000].map(
        (cells) => (neighbours & cells) === cells,
      );
      const mask = corners.reduce((sum, filled, bit) => sum + filled * 2 ** bit, 0);
      for (const [set, index, columns, perVariant] of [
        ["blob", slot, 8, 48],
        ["dual", mask, 4, 16],
      ]) {
        const tile = seen.sets[`${name}#${set}`][neighbours];
        const id = tile.place[1] * columns + tile.place[0];
        assert.equal(id % perVariant, index, `${name} ${set} ${neighbours}`);
        if (terrain.data) assert.deepEqual(tile.data, terrain.data);
        const slotNames = terrain[set][index];
        const sprite = [...new Set(slotNames)][Math.floor(id / perVariant)];
        if (!sprite) continue;
        const { anchor, animation = { frames: [sprite], ms: [1000] } } = manifest.sprites[sprite];
        const weight = slotNames.filter((other) => other === sprite).length;
        assert.deepEqual(
          [tile.anchor, tile.east, tile.y_sort, tile.weight],
          [anchor, east, 0, weight],
        );
        assert.deepEqual(
          tile.frames.map(({ ms }) => ms),
          animation.ms,
        );
        animation.frames.forEach((frame, index) =>
          assertShows(tile.frames[index].png, frame, manifest.sprites[frame].offset),
        );
      }
    }
  }

  const spriteNameOf = (file) =>
    decodeURIComponent(file.replace(/^.*?sprites\/|\.tres$/g, "").replaceAll("+", "%"));
  const nonTiles = Object.keys(manifest.sprites).filter((name) => !/#(blob|dual)-/.test(name));
  assert.deepEqual(Object.keys(seen.sprites).map(spriteNameOf).sort(), nonTiles.sort());
  for (const [file, { png, ...geometry }] of Object.entries(seen.sprites)) {
    const { size, offset, anchor, data = {} } = manifest.sprites[spriteNameOf(file)];
    const fromAnchor = (point, origin) => point.map((along, axis) => along - origin[axis]);
    assert.deepEqual(
      [fromAnchor(geometry.offset, geometry.anchor), geometry.data],
      [fromAnchor(offset, anchor), data],
    );
    assert.deepEqual(
      geometry.size.map((side) => side >> 1),
      geometry.anchor,
    );
    assert.ok(geometry.size.every((side, axis) => side >= size[axis]));
    assertShows(png, spriteNameOf(file));
  }
  Object.values(seen.animations).forEach((clip) => (clip.frames = clip.frames.map(spriteNameOf)));
  assert.deepEqual(seen.animations, manifest.animations);
  return seen;
}

test("Godot paints an isometric set, and loads sprites and animations", { skip }, () => {
  const { outlines } = assertGodotMatchesManifest(
    TestProject.sample(["godot"], DATA_SECTION),
    [16, 8],
  );
  const cornersOf = (name) => outlines[name]?.join(" ");
  assert.equal(cornersOf("blocks/wall"), "0,-8 16,0 0,8 -16,0");
  assert.equal(cornersOf("terrains/stone#blob"), "0,-8 16,0 0,8 -16,0");
  assert.equal(cornersOf("props/table"), "0,-8 32,8 16,16 -16,0");
  assert.equal(cornersOf("terrains/grass#blob") ?? cornersOf("roads/n-s"), undefined);
});

test("Godot paints a square set, and names are escaped", { skip }, () => {
  assertGodotMatchesManifest(squareGridProject(), [16, 0]);
});

test(
  "Godot draws painted tiles, terrain and a placed sprite as the pipeline does",
  { skip },
  () => {
    const project = TestProject.sample(
      ["godot", "preview"],
      `
[boards.yard]
rows = ["~~~~~.", "~~~~..", "~~.~..", "......", "#.T.B.", "....=."]
legend = { "~" = "terrains/water", "." = [], "#" = "blocks/wall", T = "props/tree", B = "props/barrel", "=" = "blocks/platform" }`,
    );
    const { boards } = project.build();
    project.write(
      "project.godot",
      "config_version=5\n[rendering]\ntextures/canvas_textures/default_texture_filter=0\n",
    );
    project.write("assets/.gdignore", "");
    fs.copyFileSync(path.join(import.meta.dirname, "godot-picture.gd"), project.path("picture.gd"));
    project.run(GODOT, "--headless", "--import");
    project.run(
      "xvfb-run",
      "-a",
      GODOT,
      "--rendering-driver",
      "opengl3",
      "--audio-driver",
      "Dummy",
      "--script",
      "picture.gd",
    );
    const actual = project.readImage("godot.png");
    const expected = project.readImage("out/default/boards/yard.png");
    // Godot's picture has the centre of cell (0, 0) at (160, 80). The top left corner of ours is
    // that of the board's bounds, which are relative to the same point.
    const at = [160 + boards.yard.bounds[0], 80 + boards.yard.bounds[1]];
    assert.equal(countDifferences(actual, expected, { at, tolerance: 2 }), 0);
  },
);
