// Compares tilekiln's pictures of staggered, hexagonal and odd-sized maps with those of Tiled's rasterizer.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { TestProject, builtProgram, patternImage, seededRandom } from "./helpers.js";
import { fractionDifferent, skipWithoutCurrentTiled as skip } from "./rasterizer.js";

const { TILEKILN_CORPUS } = process.env;

/** Runs `init` in a project that has no settings, and builds it with pictures of its maps. */
function initAndBuild(project) {
  fs.rmSync(project.path("config/tilekiln.toml"));
  project.run(builtProgram("tilekiln"), "init");
  project.editSettings((text) => `exports = ["preview"]\n${text}`);
  return project.build();
}

/** Returns the XML of a map with two layers of flipped tiles that overlap, an image and a tile object. */
function randomMap(random, attributes, infinite) {
  const [width, height] = [3 + (random() % 5), 3 + (random() % 6)];
  // On a hexagonal map the third flag is a rotation, whose pixels Tiled samples in its own way.
  const flags = () => (attributes.includes("hexagonal") ? (random() % 4) * 2 : random() % 8);
  const gids = () =>
    Array.from({ length: width * height }, () =>
      random() % 5 ? 1 + (random() % 6) + flags() * 2 ** 29 : 0,
    );
  const layer = (more) => {
    const [x, y] = [random() % 40, random() % 40].map((along) => along - 20);
    const cells = infinite
      ? `<chunk x="${x}" y="${y}" width="${width}" height="${height}">${gids()}</chunk>`
      : gids();
    return `<layer name="l" width="${width}" height="${height}" ${more}><data encoding="csv">${cells}</data></layer>`;
  };
  return `<map version="1.8" ${attributes} width="${width}" height="${height}" infinite="${infinite}">
  <tileset firstgid="1" name="sheet" tilewidth="32" tileheight="24" margin="2" spacing="3"><tileoffset x="3" y="5"/><image source="sheet.png"/></tileset>
  ${infinite ? "" : '<imagelayer name="sky" offsetx="6" offsety="4"><image source="sky.png"/></imagelayer>'}
  ${layer("")}${layer('offsetx="5" offsety="-8"')}
  <objectgroup name="o"><object id="1" gid="2" x="16" y="32" width="32" height="24"/></objectgroup></map>`;
}

const shapes = { "odd squares": 'orientation="orthogonal" tilewidth="25" tileheight="15"' };
for (const axis of ["x", "y"]) {
  for (const index of ["odd", "even"]) {
    const stagger = `staggeraxis="${axis}" staggerindex="${index}"`;
    shapes[`staggered ${axis} ${index}`] =
      `orientation="staggered" ${stagger} tilewidth="32" tileheight="16"`;
    shapes[`hexagonal ${axis} ${index}`] =
      `orientation="hexagonal" ${stagger} tilewidth="28" tileheight="22" hexsidelength="10"`;
    shapes[`odd hexagonal ${axis} ${index}`] =
      `orientation="hexagonal" ${stagger} tilewidth="27" tileheight="21" hexsidelength="${index === "odd" ? 9 : 8}"`;
  }
}

function projectOfMaps(maps) {
  const project = new TestProject("");
  project.writeSprite("sheet", patternImage(1, 106, 55));
  project.writeSprite("sky", patternImage(3, 50, 30));
  maps.forEach((map, index) => project.write(`assets/${index}.tmx`, map));
  initAndBuild(project);
  return project;
}

const random = seededRandom();
for (const [name, attributes] of Object.entries(shapes)) {
  test(`random maps are drawn as Tiled does, with the settings of init: ${name}`, { skip }, () => {
    const maps = [0, 0, 1, 1].map((infinite) => randomMap(random, attributes, infinite));
    const project = projectOfMaps(maps);
    maps.forEach((_, index) =>
      assert.equal(fractionDifferent(project, `assets/${index}.tmx`, index), 0, `map ${index}`),
    );
  });
}

test("diamonds with odd sides are within two pixels of where Tiled draws them", { skip }, () => {
  // Tiled puts every other row on half pixels, and rounds those by where its painting starts. These
  // tiles are too small to overlap, so that each shows whole wherever it is put.
  const project = new TestProject("");
  project.writeSprite("dot", patternImage(1, 31, 15, [11, 5, 11, 5]));
  const gids = Array.from({ length: 63 }, () => (random() % 5 ? 1 : 0));
  project.write(
    "assets/0.tmx",
    `<map version="1.8" orientation="isometric" tilewidth="31" tileheight="15" width="9" height="7">
    <tileset firstgid="1" name="dot" tilewidth="31" tileheight="15"><image source="dot.png"/></tileset>
    <layer name="l" width="9" height="7"><data encoding="csv">${gids}</data></layer></map>`,
  );
  initAndBuild(project);
  assert.equal(fractionDifferent(project, "assets/0.tmx", 0, { reach: 2 }), 0);
});

test("maps on other grids than the project's are drawn on their own", { skip }, () => {
  const kinds = ["staggered y odd", "odd squares", "hexagonal x even", "staggered x odd"];
  const project = projectOfMaps(kinds.map((kind) => randomMap(random, shapes[kind], 0)));
  kinds.forEach((kind, index) =>
    assert.equal(fractionDifferent(project, `assets/${index}.tmx`, index), 0, kind),
  );
});

test(
  "Tiled's own examples are drawn as it does, together and one by one",
  { skip: skip || (!TILEKILN_CORPUS && "needs TILEKILN_CORPUS") },
  () => {
    const folder = path.join(TILEKILN_CORPUS, "games/tiled");
    const examples = {
      "hexagonal-mini": ["hexmini.png", 0],
      isometric_staggered_grass_and_water: ["isometric_grass_and_water.png", 0],
      // Four in seven of its tiles are rotated.
      test_hexagonal_tile_60x60x30: ["test_hexagonal_tile_60x60x30.png", 0.01],
    };
    const together = new TestProject("");
    fs.cpSync(folder, together.path("assets"), { recursive: true });
    initAndBuild(together);
    for (const [name, [image, most]] of Object.entries(examples)) {
      const alone = new TestProject("");
      for (const file of [image, `${name}.tmx`])
        alone.write(`assets/${file}`, fs.readFileSync(path.join(folder, file)));
      initAndBuild(alone);
      for (const project of [alone, together]) {
        const fraction = fractionDifferent(project, `assets/${name}.tmx`, name);
        assert.ok(fraction <= most, `${name}: ${fraction}`);
      }
    }
  },
);
