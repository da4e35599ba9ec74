// Tests of the editor's page on generated art and on the sample.

import assert from "node:assert/strict";
import fs from "node:fs";
import { once } from "node:events";
import { test } from "node:test";
import {
  choose,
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
import { HOSTILE_NAME, TestProject, diamond, patternImage } from "./helpers.js";
import {
  chromium,
  clickButton,
  openPage,
  testInBothBrowsers,
  waitForArt,
  waitForText,
} from "./page-helpers.js";

const GRID = "[grid]\ntile = [32, 16]\n";

/** Returns the lines that `after` has and `before` lacks. */
function addedLines(before, after) {
  return after.split("\n").filter((line) => line && !before.split("\n").includes(line));
}

testInBothBrowsers(
  "a sprite and a folder are placed, with what that reaches and ends, and all is undone",
  async (t, browser) => {
    const project = TestProject.sample([]);
    const original = project.read(SETTINGS);
    const [x, y] = project.build().sprites["blocks/platform"].anchor;
    const page = await openEditor(t, browser, project, "#sprite/blocks/platform");
    await waitForArt(page);
    await dragOnArt(page, [x, y], [x + 3, y - 2]);
    await page.locator(".viewport").press("ArrowUp");
    await waitForText(page, "aside", "It adds 1 error");
    await choose(page, "Base", "free");
    await page.getByLabel("Height in blocks").press("ArrowUp");
    await waitForText(page, "aside", "It ends the base checks for 1 sprite.");
    await choose(page, "Set for", "folder:blocks/");
    await waitForText(page, "aside", "It ends the base checks for 5 sprites.");
    await takePicture(page, "editor-sprite");
    await choose(page, "Set for", "");
    await press(page, "Save");
    assert.match(
      project.read(SETTINGS),
      new RegExp(
        `platform.png"\nblock_height = 1\nthickness = 4\nbase = "free"\nanchor = \\[${x + 3}, ${y - 3}]\n`,
      ),
    );

    await openSprite(page, "props/barrel");
    await type(page, "Anchor y", "12.5");
    assert.equal(await page.locator("input:invalid").count(), 1);
    await type(page, "Anchor y", String(project.readImage("assets/props/barrel.png").height - 7));
    await page.getByLabel("It takes only a part").check();
    await choose(page, "Set for", "folder:props/");
    await waitForText(page, "aside", "It reaches 7 sprites.");
    await press(page, "Save");
    project.tilekiln("build");
    assert.match(
      project.read(SETTINGS),
      /sprites = "props\/\*\*"\nanchor = { bottom = 7 }\nbox = \[0.25, 0.25, 0.75, 0.75]\n/,
    );

    await press(page, "Undo");
    await page.keyboard.press("Control+z");
    await settle(page);
    assert.equal(project.read(SETTINGS), original);
  },
);

test("a loose file with its base off centre stays checked, around its new anchor", async (t) => {
  const project = new TestProject(GRID);
  const [tile, canvas] = [diamond(32), patternImage(0, 50, 21, [50, 0, 0, 0])];
  tile.bitblt(canvas, 0, 0, 32, 16, 3, 2);
  project.writeSprite("tile", canvas);
  const page = await openEditor(t, chromium, project, "#sprite/tile");
  await type(page, "Anchor x", "19");
  await type(page, "Anchor y", "10");
  await press(page, "Save");
  assert.equal(project.tilekiln("check", "--deny-warnings"), 0, project.read(SETTINGS));

  await type(page, "Anchor x", "21");
  await waitForText(page, "aside", "It adds 1 error");
});

testInBothBrowsers(
  "a selection becomes an animation, whose frames are ordered and timed from the keyboard",
  async (t, browser) => {
    const project = new TestProject("# Mine.\n");
    const names = ["a", HOSTILE_NAME, "c"];
    names.forEach((name, seed) => project.writeSprite(name, patternImage(seed, 24, 24)));
    const page = await openEditor(t, browser, project);
    for (const name of names) await page.getByLabel(`Select ${name}`, { exact: true }).press(" ");
    await page.getByLabel("New animation's name").pressSequentially('my "walk"\n');
    await page.getByRole("button", { name: "Delay frame 1" }).press("Enter");
    await waitForText(page, ".frame:nth-child(2):has(:focus)", /^a/);
    await page.keyboard.press("Enter");
    await waitForText(page, ".frame:nth-child(3):has(:focus)", /^a/);
    await press(page, "Repeat frame 1");
    await type(page, "Time of frame 3", "250\n");
    await choose(page, "Play", "once");
    await takePicture(page, "editor-animation");

    const expected = {
      frames: [HOSTILE_NAME, HOSTILE_NAME, "c", "a"],
      ms: [100, 100, 250, 100],
      loop: false,
    };
    assert.deepEqual(project.build().animations, { 'my "walk"': expected });
    assert.match(project.read(SETTINGS), /^# Mine.\n\n\[animations/);
  },
);

test("one facing of a set has its frames reordered, and stays in the set", async (t) => {
  const project = new TestProject(
    '[[assets]]\nmatch = "*"\npattern = "{facing}_{frame}"\nfacings = { n = "n", s = "s" }\nframe_ms = 80\n',
  );
  ["n_0", "n_1", "s_0", "s_1"].forEach((name, seed) =>
    project.writeSprite(`walk_${name}`, patternImage(seed, 8, 8)),
  );
  const page = await openEditor(t, chromium, project, "#set/walk");
  await page.getByRole("link", { name: "Order its frames" }).last().click();
  await press(page, "Delay frame 1");
  const { facings, animations } = project.build();
  assert.deepEqual(animations[facings.walk.s], {
    frames: ["walk_s_1", "walk_s_0"],
    ms: [80, 80],
    loop: true,
  });
});

testInBothBrowsers(
  "a sheet is cut into named rectangles, then into a grid, then left whole",
  async (t, browser) => {
    const project = new TestProject("");
    project.writeSprite("things [1]", patternImage(1, 64, 32));
    const page = await openEditor(t, browser, project, "#sheets");
    await openFile(page, "things [1].png");
    await choose(page, "Cut it", "rectangles");
    for (const [name, from, to] of [
      ["door", [3, 5], [23, 30]],
      ["old well", [40, 30], [30, 0]],
    ]) {
      await dragOnArt(page, from, to);
      await page.getByLabel("Name", { exact: true }).fill(name);
    }
    await press(page, "Save");
    const section = '[[assets]]\nmatch = "things [[]1].png"\n';
    assert.equal(
      project.read(SETTINGS),
      `${section}\n[assets.regions]\ndoor = [3, 5, 20, 25]\n"old well" = [30, 0, 10, 30]\n`,
    );

    await choose(page, "Cut it", "grids");
    await dragOnArt(page, [0, 0], [16, 16]);
    await press(page, "Save");
    assert.equal(project.read(SETTINGS), `${section}slice = [16, 16]\n`);
    await choose(page, "Cut it", "whole");
    await press(page, "Save");
    assert.deepEqual(Object.keys(project.build().sprites), ["things [1]"]);
  },
);

testInBothBrowsers(
  "a theme is made, with a material from a sprite's colours",
  async (t, browser) => {
    const project = new TestProject("");
    project.write(
      "assets/barrel.png",
      fs.readFileSync(new URL("../assets/props/barrel.png", import.meta.url)),
    );
    const page = await openEditor(t, browser, project, "#themes");
    await page.getByLabel("New theme's name").pressSequentially("autumn\n");
    await waitForText(page, "h2", "autumn");
    await clickButton(page, "barrel");
    for (const colour of ["#9c6a3c", "#4a2c22", "#74482e"]) await clickButton(page, colour);
    await page.getByLabel("Material's name").pressSequentially("wood\n");
    await page.getByLabel("Colour of wood").fill("#3060c0");
    await settle(page);
    await page.getByLabel("Tint", { exact: true }).fill("#8890c8");
    await settle(page);
    await takePicture(page, "editor-theme");
    assert.equal(
      project.read(SETTINGS),
      '[themes.autumn]\nmultiply = "#8890c8"\n\n[themes.autumn.tokens]\nwood = "#3060c0"\n\n[palette]\nwood = ["#4a2c22", "#74482e", "#9c6a3c"]\n',
    );
  },
);

testInBothBrowsers(
  "the report's advice, a fix and an acceptance are each one click, and are undone after a kill",
  async (t, browser) => {
    const project = new TestProject(GRID);
    for (let n = 0; n < 6; n++) project.writeSprite(`pack/tile${n}`, diamond(32, 3));
    for (const name of ["one", "two"]) project.writeSprite(`${name}/tile`, diamond(32, 1, 7));
    const before = fs.readFileSync(project.path("assets/one/tile.png"));
    const { address, editor } = await project.edit(t);
    const page = await openPage(t, browser, project, `${address}#report`);
    await waitForText(page, "section", "may be drawn so");
    await takePicture(page, "editor-report");
    await press(page, "Apply", page.locator("section", { hasText: "may be drawn so" }));
    assert.deepEqual(addedLines(GRID, project.read(SETTINGS)), [
      "[[assets]]",
      'sprites = "pack/**"',
      "margin = 3",
    ]);
    await press(page, "Fix this file", page.locator("article", { hasText: "one/tile" }));
    await waitForText(page, "#status", "1 error");
    await settle(page);
    assert.ok(await page.evaluate(() => Boolean(document.activeElement.closest("main"))));
    assert.deepEqual(fs.readFileSync(project.path("assets/two/tile.png")), before);

    fs.rmSync(project.path("assets/two"), { recursive: true });
    project.editSettings((text) => `${text}\n[[assets]]\nmatch = "prop*"\nbase = "none"\n`);
    for (const name of ["prop1", "prop2"])
      project.writeSprite(name, patternImage(name.length + Number(name[4]), 20, 20, [4, 4, 4, 4]));
    await press(page, "Guard the new sprites where they stand");
    for (const name of ["prop1", "prop2"])
      project.writeSprite(name, patternImage(name.length + Number(name[4]), 20, 20, [4, 5, 4, 3]));
    await waitForText(page, "#status", "2 errors");
    const moved = page.locator("article", { hasText: "prop1" });
    await moved.getByRole("img", { name: "Before", exact: true }).waitFor();
    await press(page, "Accept this", moved);
    await waitForText(page, "#status", "1 error");

    editor.kill("SIGKILL");
    await once(editor, "exit");
    await waitForText(page, "#refusal", "has stopped");
    const again = await openEditor(t, browser, project);
    for (let step = 0; step < 3; step++) await press(again, "Undo");
    assert.deepEqual(fs.readFileSync(project.path("assets/one/tile.png")), before);
    assert.ok(!fs.existsSync(project.path("config/tilekiln.lock")));
  },
);

test("changes from a text editor and a second tab are taken in, and a broken edit is refused", async (t) => {
  const project = TestProject.sample([]);
  const { address } = await project.edit(t);
  const [first, second] = await Promise.all(
    [0, 1].map(() => openPage(t, chromium, project, `${address}#sprite/props/lamp`)),
  );
  await first.getByLabel("Anchor x").fill("10");
  await first.getByLabel("Height in blocks").fill("5");
  await second.getByLabel("Anchor x").fill("12");
  await press(second, "Save");
  await waitForText(first, "aside", "anchor 12,");
  assert.equal(await first.getByLabel("Anchor x").inputValue(), "12");

  project.editSettings((text) => `[atlsa]\n${text}`);
  await waitForText(first, "#findings", "atlsa");
  project.editSettings((text) => text.replace("[atlsa]", "# From a text editor."));
  await first.locator("#findings details").waitFor({ state: "detached" });
  await press(first, "Save");
  assert.match(
    project.read(SETTINGS),
    /^# From a text editor[^]*"props\/lamp"\nanchor = \[12, \d+]\nblock_height = 5\n/,
  );

  const saved = project.read(SETTINGS);
  await openTab(first, "Terrains");
  await choose(first, "Build", "terrains/road");
  await first.getByLabel("Pieces join", { exact: true }).selectOption("corners");
  await waitForText(first, "#refusal", "is no direction");
  assert.equal(project.read(SETTINGS), saved);
});

test("an Aseprite tag's frames are reordered, by its own name or by its facing's", async (t) => {
  const project = TestProject.sample([]);
  const before = project.build().animations;
  const page = await openEditor(t, chromium, project);
  for (const name of ["walk/n", "walk-east"]) {
    await page.goto(page.url().replace(/(#.*)?$/, `#animation/characters/hero/${name}`));
    await waitForText(page, "h2", name);
    await press(page, "Delay frame 1");
  }
  const after = project.build().animations;
  for (const name of ["characters/hero/walk/n", "characters/hero/walk/e"]) {
    const [first, second, ...rest] = before[name].frames;
    assert.deepEqual(after[name].frames, [second, first, ...rest]);
  }
});

test("undo takes an unsaved change first, waits for a typo, and outlasts new line endings", async (t) => {
  const project = TestProject.sample([]);
  const original = project.read(SETTINGS);
  const page = await openEditor(t, chromium, project, "#sprite/props/lamp");
  await type(page, "Height in blocks", "5");
  await press(page, "Save");
  const saved = project.read(SETTINGS);
  await page.locator(".viewport").press("ArrowUp");
  await page.keyboard.press("Control+z");
  await page.locator(".trial").waitFor({ state: "hidden" });
  await settle(page);
  assert.equal(project.read(SETTINGS), saved);

  project.editSettings((text) => `[oops\n${text}`);
  await waitForText(page, "#findings", "oops");
  await clickButton(page, "Undo");
  await waitForText(page, "#refusal", "must wait");
  project.write(SETTINGS, saved.replaceAll("\n", "\r\n"));
  await press(page, "Undo");
  assert.equal(project.read(SETTINGS), original.replaceAll("\n", "\r\n"));
});

test("hexagons on a sheet get their grid by hand, which can then change its shape", async (t) => {
  const project = new TestProject();
  project.writeSprite("sheet", patternImage(1, 128, 64));
  const page = await openEditor(t, chromium, project);
  await choose(page, "Shape", "hexagonal");
  await waitForArt(page);
  await dragOnArt(page, [0, 0], [60, 52]);
  await type(page, "Side", "28");
  await takePicture(page, "editor-hexagons");
  await press(page, "Write the settings");
  assert.match(project.read(SETTINGS), /"hexagonal"\ntile = \[60, 52]\nside = 28\ntop = "flat"\n/);

  await openTab(page, "Grid");
  await choose(page, "Shape", "square");
  await press(page, "Save");
  assert.match(project.read(SETTINGS), /"square"\ntile = \[60, 52]\n(\n|$)/);
});

test("the line of a piece that has been renamed is removed in the builder", async (t) => {
  const project = TestProject.sample([]);
  fs.renameSync(project.path("assets/roads/n-e.png"), project.path("assets/roads/bend.png"));
  const page = await openEditor(t, chromium, project, "#terrains/terrains/road");
  await press(page, "Remove the missing roads/n-e");
  assert.doesNotMatch(project.read(SETTINGS), /roads\/n-e/);
});
