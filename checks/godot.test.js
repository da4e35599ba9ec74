import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import {
  AWKWARD,
  DATA_SECTION,
  Studio,
  differences,
  fromDataUrl,
  installed,
  speckled,
} from "./studio.js";

const GODOT = installed("godot", "GODOT");
const skip = !GODOT && "Godot 4 is not on the PATH, and GODOT does not name it";

function square() {
  const studio = new Studio(`exports = ["godot"]
    grid = { shape = "square", tile = [16, 16] }
    assets = [{ match = "ground/*", terrain = "minitiles" }, { match = "walk_*", frame_ms = 70 }]
terrains.lava = { joins = "none", pieces = { walk = "", rock = { weight = 3 } } }`);
  studio.draw("rock", speckled(4, 16, 16));
  studio.draw(`ground/${AWKWARD}`, speckled(1, 80, 16));
  [0, 1].forEach((frame) => studio.draw(`walk_${frame}`, speckled(frame, 20, 20, [3, 1, 2, 5])));
  studio.draw(AWKWARD, speckled(3, 9, 9));
  return studio;
}

function check(studio, east) {
  const manifest = studio.build();
  studio.write("project.godot", "config_version=5\n");
  studio.write("assets/.gdignore", "");
  fs.copyFileSync(path.join(import.meta.dirname, "godot.gd"), studio.path("check.gd"));
  studio.run(GODOT, "--headless", "--import");
  studio.run(GODOT, "--headless", "--script", "check.gd");
  const seen = JSON.parse(studio.read("seen.json"));

  const pages = manifest.themes.default.pages.map(({ file }) => studio.picture(`out/${file}`));
  const assertShows = (png, name, at) => {
    const {
      page,
      rect: [x, y, width, height],
    } = manifest.sprites[name];
    const wanted = new PNG({ width, height });
    PNG.bitblt(pages[page], wanted, x, y, width, height);
    assert.equal(differences(fromDataUrl(png), wanted, { at }), 0, name);
  };

  for (const [name, terrain] of Object.entries(manifest.terrains)) {
    for (let raw = 0; raw < 256; raw++) {
      const slot = manifest.lut.blob[raw];
      // The brush fills a corner where all four cells are painted.
      const corners = [0b11000001, 0b111, 0b11100, 0b1110000].map(
        (cells) => (raw & cells) === cells,
      );
      const mask = corners.reduce((sum, filled, bit) => sum + filled * 2 ** bit, 0);
      for (const [set, index, columns, perVariant] of [
        ["blob", slot, 8, 48],
        ["dual", mask, 4, 16],
      ]) {
        const tile = seen.sets[`${name}#${set}`][raw];
        const id = tile.place[1] * columns + tile.place[0];
        assert.equal(id % perVariant, index, `${name} ${set} ${raw}`);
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
        animation.frames.forEach((frame, at) =>
          assertShows(tile.frames[at].png, frame, manifest.sprites[frame].offset),
        );
      }
    }
  }

  const nameOf = (file) =>
    decodeURIComponent(file.replace(/^.*?sprites\/|\.tres$/g, "").replaceAll("+", "%"));
  const plain = Object.keys(manifest.sprites).filter((name) => !/#(blob|dual)-/.test(name));
  assert.deepEqual(Object.keys(seen.sprites).map(nameOf).sort(), plain.sort());
  for (const [file, { png, ...geometry }] of Object.entries(seen.sprites)) {
    const { size, offset, anchor, data = {} } = manifest.sprites[nameOf(file)];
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
    assertShows(png, nameOf(file));
  }
  Object.values(seen.animations).forEach((clip) => (clip.frames = clip.frames.map(nameOf)));
  assert.deepEqual(seen.animations, manifest.animations);
}

test("Godot paints an isometric set, and loads sprites and animations", { skip }, () => {
  check(Studio.sample(["godot"], DATA_SECTION), [16, 8]);
});

test("Godot paints a square set, and names stay text", { skip }, () => {
  check(square(), [16, 0]);
});

test(
  "Godot draws painted tiles, terrain and a placed sprite as the pipeline does",
  { skip },
  () => {
    const studio = Studio.sample(
      ["godot", "preview"],
      `
[boards.yard]
rows = ["~~~~~.", "~~~~..", "~~.~..", "......", "#.T.B.", "....=."]
legend = { "~" = "terrains/water", "." = [], "#" = "blocks/wall", T = "props/tree", B = "props/barrel", "=" = "blocks/platform" }`,
    );
    const { boards } = studio.build();
    studio.write(
      "project.godot",
      "config_version=5\n[rendering]\ntextures/canvas_textures/default_texture_filter=0\n",
    );
    studio.write("assets/.gdignore", "");
    fs.copyFileSync(path.join(import.meta.dirname, "godot-picture.gd"), studio.path("picture.gd"));
    studio.run(GODOT, "--headless", "--import");
    studio.run(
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
    const [found, wanted] = [
      studio.picture("godot.png"),
      studio.picture("out/default/boards/yard.png"),
    ];
    // Godot's has the centre of cell (0, 0) at (160, 80). Ours starts at the left of the floors, and
    // at the top of the first.
    const at = [160 + boards.yard.bounds[0], 80 + boards.yard.bounds[1]];
    assert.equal(differences(found, wanted, { at, slack: 2 }), 0);
  },
);
