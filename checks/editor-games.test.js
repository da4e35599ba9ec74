// Sets up real games in the editor, from folders that have nothing but art. No test here writes
// settings itself.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import {
  answer,
  choose,
  clickOnArt,
  dragOnArt,
  openEditor,
  openFile,
  openSprite,
  openTab,
  press,
  settle,
  SETTINGS,
  takePicture,
  type,
} from "./editor-helpers.js";
import { TestProject } from "./helpers.js";
import { testInBothBrowsers, waitForText } from "./page-helpers.js";

const { TILEKILN_CORPUS } = process.env;
const options = { skip: !TILEKILN_CORPUS && "needs TILEKILN_CORPUS" };

/** Returns a project that has only these files of a game, or all of them, in a folder. */
function bareProject(game, folder, files) {
  const project = new TestProject();
  const source = path.join(TILEKILN_CORPUS, "games", game);
  for (const file of files ?? fs.readdirSync(source)) {
    project.write(path.join(folder, file), fs.readFileSync(path.join(source, file)));
  }
  return project;
}

/** Asserts that the settings pass a strict check and end with this text, and returns the manifest. */
function assertSettings(project, ending) {
  const settings = project.read(SETTINGS);
  assert.equal(project.tilekiln("check", "--deny-warnings"), 0, settings);
  assert.doesNotMatch(settings, /Unsure|\n\n\n/);
  assert.equal(settings.slice(settings.indexOf("[grid]")), ending.trimStart());
  return project.build();
}

/** Spells a line of settings for each entry of a table. */
function lines(table, spell) {
  return Object.entries(table)
    .map(([key, value]) => `${key} = ${spell(value)}`)
    .join("\n");
}

/** Clicks the dots on a piece. `verb` is "continues" or "is raised at". */
async function mark(page, piece, verb, directions) {
  for (const direction of directions.split(" ")) {
    await page.getByRole("button", { name: `${piece} ${verb} ${direction}`, exact: true }).click();
  }
}

async function makeTerrain(page, name, joins) {
  await choose(page, "A new terrain's pieces join", joins);
  await page.getByLabel("New terrain's name").fill(name);
  await press(page, "Make a terrain");
  await waitForText(page, "h2", name);
}

testInBothBrowsers(
  "Kenney's roads become a terrain with ramps",
  async (t, browser) => {
    const project = bareProject("kenney-roads", "assets");
    const page = await openEditor(t, browser, project);
    await openFile(page, "grass.png");
    await dragOnArt(page, [0, 0], [100, 50]);
    await takePicture(page, "editor-grid");
    await press(page, "Write the settings");

    await waitForText(page, "section", "These are slopes");
    await takePicture(page, "editor-questions");
    await answer(page, "These are cropped", "Yes, keep that");
    await answer(page, "facing sets", "No, take it out");
    for (let terrain = 0; terrain < 3; terrain++) await answer(page, "named for their sides", "No");
    await answer(page, "These are slopes", "No");

    await openTab(page, "Grid");
    await type(page, "Height of a block", "15\n");
    await openSprite(page, "grass");
    await choose(page, "Set for", "folder:");
    await type(page, "Thickness", "15");
    await waitForText(page, "aside", "It reaches 96 sprites");
    await press(page, "Save");

    await openTab(page, "Terrains");
    await makeTerrain(page, "ground", "none");
    const search = page.getByRole("searchbox");
    await search.fill("grass");
    await page.getByLabel("Use grass", { exact: true }).check();
    await search.fill("hill");
    const slopes = {
      hillN: "ne se",
      hillE: "se sw",
      hillS: "nw sw",
      hillW: "nw ne",
      hillNE: "se",
      hillES: "sw",
      hillSW: "nw",
      hillNW: "ne",
    };
    for (const [piece, corners] of Object.entries(slopes))
      await mark(page, piece, "is raised at", corners);
    await settle(page);

    await makeTerrain(page, "street", "sides");
    await choose(page, "Over", "ground");
    await page.getByLabel("The pieces show it already").check();
    await search.fill("road");
    await mark(page, "roadNS", "continues", "e w");
    await waitForText(page, ".slot-counts", "missing");
    await mark(page, "roadEW", "continues", "n s");
    await waitForText(page, ".slot-counts", "14 composed");
    const pieces = {
      roadNE: "n w",
      roadES: "n e",
      roadSW: "e s",
      roadNW: "s w",
      crossroad: "n e s w",
    };
    for (const [piece, sides] of Object.entries(pieces))
      await mark(page, piece, "continues", sides);
    await search.fill("roadHill");
    const ramps = {
      roadHillN: ["e w", "ne se"],
      roadHillE: ["n s", "se sw"],
      roadHillS: ["e w", "nw sw"],
      roadHillW: ["n s", "nw ne"],
    };
    for (const [piece, [sides]] of Object.entries(ramps))
      await mark(page, piece, "continues", sides);
    await press(page, "Raised corners");
    for (const [piece, [, corners]] of Object.entries(ramps))
      await mark(page, piece, "is raised at", corners);
    await settle(page);
    await search.fill("");
    await press(page, "Where it continues");
    await page.getByLabel("Only its pieces").check();
    await takePicture(page, "editor-terrain");

    const { terrains } = assertSettings(
      project,
      `
[grid]
shape = "isometric"
tile = [100, 50]
block_px = 15

# This art breaks these rules, and still draws correctly by its anchors.
[rules]
canvas-off-grid = "allow"

# These are cropped, with no room for a base, so they stand on their lowest row.
[[assets]]
sprites = ["conifer*", "tree*"]
anchor = "bottom"

# 88 of 96 sprites fill a base, and are judged by it.
[[assets]]
sprites = "**"
base = "auto"
thickness = 15

[terrains.ground]
joins = "none"

[terrains.ground.pieces]
grass = ""

[terrains.ground.slopes]
${lines(slopes, (corners) => `"${corners}"`)}

[terrains.street]
joins = "sides"
over = "ground"
opaque = true

[terrains.street.pieces]
roadNS = "e w"
roadEW = "n s"
${lines(pieces, (sides) => `"${sides}"`)}

[terrains.street.slopes]
${lines(ramps, ([sides, corners]) => `{ raised = "${corners}", at = "${sides}" }`)}
`,
    );
    await waitForText(page, "#status", "No faults");
    assert.deepEqual([terrains.ground.slopes.length, terrains.street.slopes.length], [8, 4]);
  },
  options,
);

testInBothBrowsers(
  "init's suggestions for Kenney's roads are taken in with a click each",
  async (t, browser) => {
    const project = bareProject("kenney-roads", ".");
    const page = await openEditor(t, browser, project);
    await page.waitForFunction(
      () => document.querySelector("[aria-label='Tile x']")?.value === "100",
    );
    await press(page, "Write the settings");
    for (const sprite of ["roadHillE", "roadEW", "riverBankedES", "riverEW"]) {
      const card = page
        .locator("section", { hasText: sprite })
        .filter({ hasText: "Yes, add that" });
      await press(page, "Yes, add that", card);
    }
    await answer(page, "facing sets", "No, take it out");
    await answer(page, "These are cropped", "Yes, keep that");

    assert.equal(project.tilekiln("check", "--deny-warnings"), 0, project.read(SETTINGS));
    const { grid, terrains } = project.build();
    assert.deepEqual([grid.block_px, terrains["terrains/road"].slopes.length], [15, 4]);
  },
  options,
);

testInBothBrowsers(
  "Freeciv's hills are cut by dragging a grid",
  async (t, browser) => {
    const project = bareProject("freeciv/amplio2", ".", ["hills.png", "hills.spec"]);
    const page = await openEditor(t, browser, project);
    await openFile(page, "hills.png");
    await dragOnArt(page, [1, 1], [97, 49]);
    await press(page, "Write the settings");
    await answer(page, "These are cropped", "No, take it out");
    await answer(page, "may be sheets", "Done");

    await openTab(page, "Sheets");
    await choose(page, "Cut it", "grids");
    await dragOnArt(page, [1, 1], [97, 49]);
    await clickOnArt(page, [98, 50]);
    await clickOnArt(page, [340, 170]);
    await waitForText(page, ".lines", "count = [4, 4]");
    await takePicture(page, "editor-sheet");
    await press(page, "Save");

    const { sprites } = assertSettings(
      project,
      `
[grid]
shape = "isometric"
tile = [96, 48]

# These fill no base, so only the lock can guard them.
[[assets]]
sprites = "**"
base = "free"

[[assets]]
match = "hills.png"
slice = { size = [96, 48], margin = 1, spacing = 1, count = [4, 4] }
`,
    );
    assert.deepEqual(
      Object.values(sprites).map(({ size }) => size),
      Array(16).fill([96, 48]),
    );
  },
  options,
);

testInBothBrowsers(
  "Flare's goblin gets its facings",
  async (t, browser) => {
    const project = bareProject("flare", "art", ["goblin.png", "goblin.json"]);
    const page = await openEditor(t, browser, project);
    await type(page, "Tile x", "64");
    await type(page, "Tile y", "32");
    await press(page, "Write the settings");
    // Drop what `init` has guessed from the names, so that the editor has to find it too.
    await answer(page, "facing sets", "No, take it out");
    await takePicture(page, "goblin-questions");

    await openTab(page, "Sprites");
    await press(page, "Select all found");
    await takePicture(page, "goblin-gallery");
    await page.getByRole("link", { name: "Find facings and frames in their names" }).click();
    await choose(page, "Part 5 is", "{facing}");
    await choose(page, "Part 7 is", "{frame}");
    await takePicture(page, "goblin-pattern");
    await press(page, "Save");

    await page.locator("a.card", { hasText: "goblin/run" }).click();
    await page.getByLabel("“0” faces").selectOption({ label: "sw: ← left" });
    await settle(page);
    await takePicture(page, "editor-facings");
    await type(page, "Time of each frame", "66\n");

    const { facings, animations } = assertSettings(
      project,
      `
[grid]
shape = "isometric"
tile = [64, 32]

# Each has a packer's list of its regions beside it.
[[assets]]
match = "goblin.png"
regions = true
pattern = "{facing}_{frame}"
facings = { n = "3", ne = "4", e = "5", se = "6", s = "7", sw = "0", w = "1", nw = "2" }

# These fill no base, so only the lock can guard them.
[[assets]]
sprites = "**"
base = "free"

[[assets]]
sprites = "goblin/run"
frame_ms = 66

# Terrain sheets are packed as sprites until their layout is named:
# [[assets]]
# match = "terrains/*"
# terrain = "minitiles"
`,
    );
    assert.equal(Object.keys(facings).length, 9);
    const left = animations[facings["goblin/run"].sw];
    assert.deepEqual([left.frames[0], left.ms[0]], ["goblin/run_0_0", 66]);
  },
  options,
);
