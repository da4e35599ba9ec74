// Paints a hexagonal terrain with the brushes of Tiled, Godot and the preview.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { TestProject, builtProgram, findProgram, pixelAt, seededRandom } from "./helpers.js";
import { chromium, clickButton, drawnRects, openPage, waitForArt } from "./page-helpers.js";
import { fractionDifferent, skipWithoutCurrentTiled } from "./rasterizer.js";

const GODOT = findProgram("godot", "GODOT");
/** Godot's own hexagons can lay out the first two. */
const GRIDS = [
  { top: "flat", tile: [60, 52], side: 30 },
  { top: "pointy", tile: [52, 60], side: 30 },
  { top: "flat", tile: [48, 28], side: 20 },
  { top: "pointy", tile: [40, 36], side: 16 },
];
/** The signs of a step on the screen, for each bit of a tile's number. */
const DIRECTIONS = ["0,-1", "1,-1", "1,0", "1,1", "0,1", "-1,1", "-1,0", "-1,-1"];

/** A project whose one terrain is carved from the guide for a tile. */
function lawnProject({ top, tile, side }, exports) {
  const project = new TestProject(`exports = ${JSON.stringify(exports)}
grid = { shape = "hexagonal", tile = [${tile}], side = ${side}, top = "${top}" }
assets = [{ match = "grass.png", terrain = "single" }]\n`);
  project.run(builtProgram("tilekiln"), "template");
  project.write("assets/grass.png", fs.readFileSync(project.path("templates/block-1x1-h0.png")));
  project.build();
  return project;
}

/** The distance between columns and between rows. */
function pitchOf({ top, tile: [width, height], side }) {
  return top === "flat" ? [(width + side) / 2, height] : [width, (height + side) / 2];
}

/** The steps on the screen to a hexagon's neighbours: the sloping sides clockwise from the upper right, and then the other two. */
function stepsOf(grid) {
  const [across, down] = pitchOf(grid);
  const [x, y] = grid.top === "flat" ? [across, down / 2] : [across / 2, down];
  const straight =
    grid.top === "flat"
      ? [
          [0, -down],
          [0, down],
        ]
      : [
          [across, 0],
          [-across, 0],
        ];
  return [[x, -y], [x, y], [-x, y], [-x, -y], ...straight];
}

for (const grid of GRIDS) {
  const name = `${grid.top} ${grid.tile.join("×")}`;
  const [[across, down], steps, isFlat] = [pitchOf(grid), stepsOf(grid), grid.top === "flat"];

  test(
    `Tiled's brush joins hexagons across all six sides: ${name}`,
    { skip: skipWithoutCurrentTiled },
    () => {
      const [project, random] = [lawnProject(grid, ["tiled", "preview"]), seededRandom()];
      const [width, height] = grid.tile;
      const centreOf = (x, y) => [
        x * across + width / 2 + (isFlat ? 0 : ((y % 2) * across) / 2),
        y * down + height / 2 + (isFlat ? ((x % 2) * down) / 2 : 0),
      ];
      const middleOf = ([x, y], step) => [x + step[0] / 2, y + step[1] / 2].map(Math.floor);
      const strokes = Array.from({ length: 40 }, () => [
        2 + (random() % 5),
        2 + (random() % 5),
        [0, 2, 4, 6, null, null][random() % 6],
      ]);
      // The top corner of a pointy hexagon lies between its two upper neighbours.
      const toCorner = isFlat ? [0, -down] : [0, -2 * down];
      const joints = strokes.map(([x, y, edge]) =>
        String(middleOf(centreOf(x, y), edge === null ? toCorner : steps[edge / 2])),
      );

      project.write(
        "assets/level.tmx",
        `<map orientation="hexagonal" width="9" height="9" tilewidth="${width}" tileheight="${height}" hexsidelength="${grid.side}" staggeraxis="${isFlat ? "x" : "y"}" staggerindex="odd">
      <tileset firstgid="1" source="../out/default/tiled/tiles/grass.blob.tsx"/></map>`,
      );
      const script = path.join(import.meta.dirname, "paint-hexagons.tiled.js");
      project.run(
        process.env.CURRENT_TILED,
        "--evaluate",
        script,
        project.path("assets/level.tmx"),
        JSON.stringify(strokes),
      );
      project.editSettings((text) => `${text}maps = [{ match = "level.tmx" }]\n`);
      project.run(builtProgram("tilekiln"), "accept");
      project.build();
      assert.equal(fractionDifferent(project, "assets/level.tmx", "level"), 0);

      const picture = project.readImage("tiled.png");
      for (let cell = 0; cell < 49; cell++) {
        for (const step of steps) {
          const middle = middleOf(centreOf(1 + (cell % 7), 1 + Math.floor(cell / 7)), step);
          assert.equal(
            pixelAt(picture, ...middle)[3] > 0,
            joints.includes(String(middle)),
            `${middle}`,
          );
        }
      }
    },
  );

  test(
    `Godot's brush gives each hexagon the tile for its neighbours: ${name}`,
    { skip: !GODOT && "needs Godot 4" },
    () => {
      const [project, random] = [lawnProject(grid, ["godot"]), seededRandom()];
      const all = Array.from({ length: 144 }, (_, index) => [
        (index % 12) - 4,
        Math.floor(index / 12) - 4,
      ]);
      const cells = all.filter(() => random() % 5 < 3);
      project.write("cells.json", JSON.stringify(cells));
      project.write("project.godot", "config_version=5\n");
      project.write("assets/.gdignore", "");
      fs.copyFileSync(
        path.join(import.meta.dirname, "godot-hexagons.gd"),
        project.path("check.gd"),
      );
      project.run(GODOT, "--headless", "--import");
      project.run(GODOT, "--headless", "--script", "check.gd");

      const places = cells.map(([x, y]) =>
        isFlat ? [x * across, (y + x / 2) * down] : [(x + y / 2) * across, y * down],
      );
      const painted = new Set(places.map(String));
      const wanted = places.map(([x, y]) => {
        const joined = steps.filter((step) => painted.has(String([x + step[0], y + step[1]])));
        const bits = joined.map((step) => 2 ** DIRECTIONS.indexOf(String(step.map(Math.sign))));
        return { place: [x, y], tile: bits.reduce((sum, bit) => sum + bit, 0) };
      });
      assert.deepEqual(JSON.parse(project.read("seen.json")), wanted);
    },
  );

  test(`the preview paints the runtime's hexagons: ${name}`, async (t) => {
    const project = lawnProject(grid, ["preview"]);
    const page = await openPage(t, chromium, project, "preview.html#terrains");
    await waitForArt(page);
    await clickButton(page, "Clear");
    await page.getByRole("application").focus();
    for (const key of [
      "Space",
      "ArrowRight",
      "Space",
      "ArrowUp",
      "Space",
      "ArrowLeft",
      "ArrowLeft",
      "Space",
    ])
      await page.keyboard.press(key);
    const rows = Array.from({ length: 12 }, () => Array(12).fill(""));
    for (const [x, y] of [
      [6, 6],
      [7, 6],
      [7, 5],
      [5, 5],
    ])
      rows[y][x] = "grass";
    const wanted = project.runtimeTiles(rows)[0].map(([, , ...rects]) => rects);
    assert.deepEqual(await drawnRects(page), wanted);
  });
}
