// Tests of the preview's Terrains tab, where the user paints terrains on a small map.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { seededRandom } from "./helpers.js";
import { buildPreviewProject } from "./preview-project.js";
import {
  cellInWindow,
  chromium,
  clickButton,
  drag,
  drawnRects,
  isOutlined,
  openPage,
  testInBothBrowsers,
  waitForArt,
} from "./page-helpers.js";

const { project, manifest } = buildPreviewProject();
const REDUCED_MOTION = { reducedMotion: "reduce" };

/** Opens the Terrains tab, and clears the example painting that it starts with. */
async function openEmptyPainting(t, browser, project, options = {}) {
  const page = await openPage(t, browser, project, "preview.html#terrains", options);
  await waitForArt(page);
  await clickButton(page, "Clear");
  return page;
}

/**
 * Asserts that the page draws the same tiles as the Rust runtime, and returns how many there are.
 * Each of `cells` is `[x, y, terrainName]`. `set` is 0 for the blob set, or 1 for the dual-grid
 * set.
 */
async function assertPainted(page, project, cells, set = 0) {
  const rows = Array.from({ length: 12 }, () => Array(12).fill(""));
  for (const [x, y, name] of cells) rows[y][x] = name;
  const expected = project.runtimeTiles(rows)[set].map(([, , ...rects]) => rects);
  // Animated water may be on any frame, so only the destination rectangles can be compared, unless
  // reduced motion has stopped the animation.
  const isStill = await page.evaluate(() => matchMedia("(prefers-reduced-motion: reduce)").matches);
  const comparable = (tiles) => tiles.map((rects) => (isStill ? rects : rects[1]));
  assert.deepEqual(comparable(await drawnRects(page)), comparable(expected));
  return expected.length;
}

test("painting gives the runtime's tiles, from both sets", async (t) => {
  const page = await openEmptyPainting(t, chromium, project, REDUCED_MOTION);
  const cells = [];
  const random = seededRandom();
  // Stone is the sample's only tall terrain, and is 16 pixels high.
  const elevationOf = (x, y) =>
    cells.findLast((cell) => cell[0] === x && cell[1] === y)?.[2] === "terrains/stone" ? 16 : 0;
  for (const name of [...Object.keys(manifest.terrains), "terrains/grass", ""]) {
    await clickButton(page, name || "terrains/sand");
    for (let stroke = 0; stroke < (name ? 30 : 8); stroke++) {
      const [x, y] = [random() % 12, random() % 12];
      // Skip a cell that is hidden behind taller stone, because a click would hit the stone.
      if (elevationOf(x + 1, y + 1) > elevationOf(x, y)) continue;
      await page.mouse.click(...(await cellInWindow(page, x, y, elevationOf(x, y))), {
        button: name ? "left" : "right",
      });
      cells.push([x, y, name]);
    }
  }
  assert.ok((await assertPainted(page, project, cells)) > 200);
  await clickButton(page, "Dual grid");
  await assertPainted(page, project, cells, 1);
});

test("opaque and connected terrains are painted as the runtime does", async (t) => {
  const { project } = buildPreviewProject(`
[terrains.street]
joins = "sides"
over = "terrains/grass"
opaque = true
connects = "terrains/road"
pieces = { "roads/n-s" = "n s", "roads/e-w" = "e w" }
`);
  const page = await openEmptyPainting(t, chromium, project, REDUCED_MOTION);
  const cells = ["terrains/stone", "street", "terrains/road", "terrains/wood"].map((name, x) => [
    4 + x,
    5,
    name,
  ]);
  for (const [x, y, name] of cells) {
    await clickButton(page, name);
    await page.mouse.click(...(await cellInWindow(page, x, y)));
  }
  await assertPainted(page, project, cells);
  await clickButton(page, "Dual grid");
  await assertPainted(page, project, cells, 1);
});

test("a terrain from corners is painted with its display tiles, unless Blob is chosen", async (t) => {
  const { project } = buildPreviewProject(`
[terrains.shore]
joins = "corners"
pieces = { "blocks/counter" = "nw ne se sw" }
fallback = "blocks/counter"
block_height = 0
`);
  const page = await openEmptyPainting(t, chromium, project, REDUCED_MOTION);
  await clickButton(page, "shore");
  await page.mouse.click(...(await cellInWindow(page, 4, 5)));
  assert.equal(await assertPainted(page, project, [[4, 5, "shore"]], 1), 4);
  await clickButton(page, "Blob");
  assert.equal(await assertPainted(page, project, [[4, 5, "shore"]]), 1);
});

testInBothBrowsers(
  "a quick stroke has no gaps, a click hits the top of a tall terrain, and the middle button pans",
  async (t, browser) => {
    const page = await openEmptyPainting(t, browser, project);
    await clickButton(page, "terrains/stone");
    await drag(page, await cellInWindow(page, 2, 5), await cellInWindow(page, 9, 5));
    const wall = [2, 3, 4, 5, 6, 7, 8, 9].map((x) => [x, 5, "terrains/stone"]);
    await assertPainted(page, project, wall);
    await page.mouse.click(...(await cellInWindow(page, 5, 5, 16)), { button: "right" });
    const breached = [...wall, [5, 5, ""]];
    await assertPainted(page, project, breached);

    const [x, y] = await cellInWindow(page, 8, 5);
    await drag(page, [x, y], [x + 30, y + 20], "middle");
    assert.deepEqual(await cellInWindow(page, 8, 5), [x + 30, y + 20]);
    await assertPainted(page, project, breached);
  },
);

testInBothBrowsers(
  "a painting survives a reload and a renamed terrain, and can be undone",
  async (t, browser) => {
    const { project } = buildPreviewProject();
    const page = await openEmptyPainting(t, browser, project);
    await clickButton(page, "terrains/wood");
    await page.mouse.click(...(await cellInWindow(page, 2, 3)));
    fs.renameSync(
      project.path("assets/terrains/wood.png"),
      project.path("assets/terrains/planks.png"),
    );
    project.editSettings((text) => text.replaceAll("terrains/wood", "terrains/planks"));
    project.build();
    await page.getByRole("button", { name: "terrains/planks", pressed: true }).waitFor();
    await page.mouse.move(0, 0);
    for (const key of ["ArrowRight", " "]) await page.locator(".viewport").press(key);
    const cells = [
      [2, 3, "terrains/planks"],
      [7, 6, "terrains/planks"],
    ];

    await page.reload();
    await waitForArt(page);
    await assertPainted(page, project, cells);
    await page.keyboard.press("Control+z");
    await assertPainted(page, project, cells.slice(0, 1));
    await clickButton(page, "Redo painting");
    await assertPainted(page, project, cells);
  },
);

test("the highlighted cell is forgotten if the pointer leaves just as the map is replaced", async (t) => {
  const page = await openEmptyPainting(t, chromium, project, REDUCED_MOTION);
  await page.mouse.move(...(await cellInWindow(page, 2, 3)));
  // Both happen in one task, so the browser can't tell the new viewport of the pointer in between.
  await page.getByRole("button", { name: "terrains/wood" }).evaluate((button) => {
    button.click();
    document.body.dispatchEvent(new PointerEvent("pointermove", { bubbles: true }));
  });
  await page.locator(".viewport").press(" ");
  await assertPainted(page, project, [[6, 6, "terrains/wood"]]);
});

test("on a touch screen one finger paints, and two pan and paint nothing", async (t) => {
  const page = await openEmptyPainting(t, chromium, project, {
    hasTouch: true,
    viewport: { width: 400, height: 800 },
  });
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
  await page.getByRole("button", { name: "terrains/sand" }).tap();
  await touch("touchStart", await cellInWindow(page, 3, 3));
  await touch("touchMove", await cellInWindow(page, 3, 5));
  await touch("touchEnd");
  const cells = [3, 4, 5].map((y) => [3, y, "terrains/sand"]);
  await assertPainted(page, project, cells);

  const [x, y] = await cellInWindow(page, 8, 8);
  await touch("touchStart", [x, y]);
  await touch("touchStart", [x, y], [x + 80, y]);
  await touch("touchMove", [x, y - 40], [x + 80, y - 40]);
  await touch("touchEnd");
  assert.ok(Math.abs((await cellInWindow(page, 8, 8))[1] - (y - 40)) < 4);
  await assertPainted(page, project, cells);
});

test("a build that arrives during a stroke is shown when the stroke ends", async (t) => {
  const { project } = buildPreviewProject();
  const page = await openEmptyPainting(t, chromium, project, REDUCED_MOTION);
  await clickButton(page, "terrains/sand");
  await page.mouse.move(...(await cellInWindow(page, 3, 3)));
  await page.mouse.down();
  project.writeSprite("terrains/added", project.readImage("assets/terrains/wood.png"));
  const isLoaded = page.waitForResponse(/preview\.data\.js/);
  project.build();
  await isLoaded;
  // This is time for the page to show the build, which it must not do yet.
  await page.waitForTimeout(500);
  assert.equal(await page.getByRole("button", { name: "terrains/added" }).count(), 0);
  await page.mouse.move(...(await cellInWindow(page, 3, 5)));
  await page.mouse.up();
  await page.getByRole("button", { name: "terrains/added" }).waitFor();
  await assertPainted(
    page,
    project,
    [3, 4, 5].map((y) => [3, y, "terrains/sand"]),
  );
});

testInBothBrowsers(
  "a brush raises and lowers hills, which can be painted and undone",
  async (t, browser) => {
    const page = await openEmptyPainting(t, browser, project, REDUCED_MOTION);
    const stored = () =>
      page.evaluate(() =>
        JSON.parse(Object.entries(localStorage).find(([key]) => key.includes("painting"))[1]),
      );
    /** The heights of the corners along the north edge of row 5, from x = 3 to x = 8. */
    const profile = async () => (await stored()).heights.slice(5 * 13 + 3, 5 * 13 + 9).join("");
    await clickButton(page, "terrains/grass");
    for (let y = 1; y < 11; y++)
      await drag(page, await cellInWindow(page, 1, y), await cellInWindow(page, 10, y));

    await clickButton(page, "Raise");
    await page.mouse.click(...(await cellInWindow(page, 5, 5)));
    await page.mouse.click(...(await cellInWindow(page, 5, 5, 16)));
    assert.equal(await profile(), "012210");
    await clickButton(page, "terrains/road");
    await page.mouse.click(...(await cellInWindow(page, 5, 5, 32)));
    await page.mouse.click(...(await cellInWindow(page, 5, 6, 24)));
    const roads = (await stored()).cells.flatMap((name, index) =>
      name === "terrains/road" ? [index] : [],
    );
    assert.deepEqual(roads, [5 * 12 + 5, 6 * 12 + 5]);
    if (process.env.TILEKILN_PICTURES)
      await page.screenshot({ path: `${process.env.TILEKILN_PICTURES}/brush.png` });

    await clickButton(page, "Lower");
    await page.mouse.click(...(await cellInWindow(page, 5, 5, 32)));
    assert.equal(await profile(), "011110");
    await clickButton(page, "Undo painting");
    assert.equal(await profile(), "012210");
  },
);

test("a stroke from a plateau to the ground outlines the cell that it paints", async (t) => {
  const page = await openEmptyPainting(t, chromium, project, REDUCED_MOTION);
  await clickButton(page, "terrains/stone");
  await page.mouse.click(...(await cellInWindow(page, 3, 3)));
  await clickButton(page, "terrains/sand");
  await page.mouse.move(...(await cellInWindow(page, 3, 3, 16)));
  await page.mouse.down();
  await page.mouse.move(...(await cellInWindow(page, 6, 3, 16)));
  assert.ok(await isOutlined(page, await cellInWindow(page, 6, 3)));
  await page.mouse.up();
  await assertPainted(
    page,
    project,
    [3, 4, 5, 6].map((x) => [x, 3, "terrains/sand"]),
  );
});

test("an idle tab takes in what another paints, and does not overwrite it after a build", async (t) => {
  const { project } = buildPreviewProject();
  const context = await chromium.newContext({
    viewport: { width: 1300, height: 900 },
    ...REDUCED_MOTION,
  });
  const tabs = { newPage: () => context.newPage() };
  const idle = await openPage(t, tabs, project, "preview.html#terrains");
  await waitForArt(idle);
  const busy = await openEmptyPainting(t, tabs, project);
  await clickButton(busy, "terrains/sand");
  await busy.mouse.click(...(await cellInWindow(busy, 2, 2)));

  const time = await idle.getAttribute("time", "datetime");
  project.writeSprite("props/new", project.readImage("assets/props/lamp.png"));
  project.build();
  await idle.locator(`time:not([datetime="${time}"])`).waitFor();
  await busy.reload();
  for (const page of [idle, busy]) {
    await waitForArt(page);
    await assertPainted(page, project, [[2, 2, "terrains/sand"]]);
  }
});
