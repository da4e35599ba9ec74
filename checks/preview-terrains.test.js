import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { project } from "./preview-project.js";
import { atCell, chromium, drag, drawn, hasArt, inBoth, open, press } from "./visitor.js";

const { studio, manifest } = project();
const STILL = { reducedMotion: "reduce" };

async function emptySandbox(t, browser, studio, options = {}) {
  const page = await open(t, browser, studio, "preview.html#terrains", options);
  await hasArt(page);
  await press(page, "Clear");
  return page;
}

/** Holds the page to what the runtime draws for these cells: each x, y and a terrain. */
async function assertPainted(page, studio, cells, set = 0) {
  const rows = Array.from({ length: 12 }, () => Array(12).fill(""));
  cells.forEach(([x, y, name]) => (rows[y][x] = name));
  const wanted = studio.tiles(rows)[set].map(([, , ...rects]) => rects);
  // Water is seen in whichever frame it has reached, unless the browser asks for stillness.
  const isStill = await page.evaluate(() => matchMedia("(prefers-reduced-motion: reduce)").matches);
  const compared = (tiles) => tiles.map((rects) => (isStill ? rects : rects[1]));
  assert.deepEqual(compared(await drawn(page)), compared(wanted));
  return wanted.length;
}

test("painting gives the runtime's tiles, from both sets", async (t) => {
  const page = await emptySandbox(t, chromium, studio, STILL);
  const cells = [];
  let seed = 1;
  const next = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const liftOf = (x, y) =>
    cells.findLast((cell) => cell[0] === x && cell[1] === y)?.[2] === "terrains/stone" ? 16 : 0;
  for (const name of [...Object.keys(manifest.terrains), "terrains/grass", ""]) {
    await press(page, name || "terrains/sand");
    for (let stroke = 0; stroke < (name ? 30 : 8); stroke++) {
      const [x, y] = [next(12), next(12)];
      // A floor that is behind a plateau can't be seen.
      if (liftOf(x + 1, y + 1) > liftOf(x, y)) continue;
      await page.mouse.click(...(await atCell(page, x, y, liftOf(x, y))), {
        button: name ? "left" : "right",
      });
      cells.push([x, y, name]);
    }
  }
  assert.ok((await assertPainted(page, studio, cells)) > 200);
  await press(page, "Dual grid");
  await assertPainted(page, studio, cells, 1);
});

test("opaque and connected terrains are painted as the runtime does", async (t) => {
  const { studio } = project(`
[terrains.street]
joins = "sides"
over = "terrains/grass"
opaque = true
connects = "terrains/road"
pieces = { "roads/n-s" = "n s", "roads/e-w" = "e w" }
`);
  const page = await emptySandbox(t, chromium, studio, STILL);
  const cells = ["terrains/stone", "street", "terrains/road", "terrains/wood"].map((name, x) => [
    4 + x,
    5,
    name,
  ]);
  for (const [x, y, name] of cells) {
    await press(page, name);
    await page.mouse.click(...(await atCell(page, x, y)));
  }
  await assertPainted(page, studio, cells);
  await press(page, "Dual grid");
  await assertPainted(page, studio, cells, 1);
});

test("a terrain from corners is painted with its display tiles, unless Blob is chosen", async (t) => {
  const { studio } = project(`
[terrains.shore]
joins = "corners"
pieces = { "blocks/counter" = "nw ne se sw" }
fallback = "blocks/counter"
block_height = 0
`);
  const page = await emptySandbox(t, chromium, studio, STILL);
  await press(page, "shore");
  await page.mouse.click(...(await atCell(page, 4, 5)));
  assert.equal(await assertPainted(page, studio, [[4, 5, "shore"]], 1), 4);
  await press(page, "Blob");
  assert.equal(await assertPainted(page, studio, [[4, 5, "shore"]]), 1);
});

inBoth(
  "a quick stroke has no gaps, a plateau's top is hit, and the middle button pans",
  async (t, browser) => {
    const page = await emptySandbox(t, browser, studio);
    await press(page, "terrains/stone");
    await drag(page, await atCell(page, 2, 5), await atCell(page, 9, 5));
    const wall = [2, 3, 4, 5, 6, 7, 8, 9].map((x) => [x, 5, "terrains/stone"]);
    await assertPainted(page, studio, wall);
    await page.mouse.click(...(await atCell(page, 5, 5, 16)), { button: "right" });
    const breached = [...wall, [5, 5, ""]];
    await assertPainted(page, studio, breached);

    const [x, y] = await atCell(page, 8, 5);
    await drag(page, [x, y], [x + 30, y + 20], "middle");
    assert.deepEqual(await atCell(page, 8, 5), [x + 30, y + 20]);
    await assertPainted(page, studio, breached);
  },
);

inBoth(
  "a painting outlives a reload and a renamed terrain, and can be undone",
  async (t, browser) => {
    const { studio } = project();
    const page = await emptySandbox(t, browser, studio);
    await press(page, "terrains/wood");
    await page.mouse.click(...(await atCell(page, 2, 3)));
    fs.renameSync(
      studio.path("assets/terrains/wood.png"),
      studio.path("assets/terrains/planks.png"),
    );
    studio.edit((text) => text.replaceAll("terrains/wood", "terrains/planks"));
    studio.build();
    await page.getByRole("button", { name: "terrains/planks", pressed: true }).waitFor();
    await page.mouse.move(0, 0);
    for (const key of ["ArrowRight", " "]) await page.locator(".viewport").press(key);
    const cells = [
      [2, 3, "terrains/planks"],
      [7, 6, "terrains/planks"],
    ];

    await page.reload();
    await hasArt(page);
    await assertPainted(page, studio, cells);
    await page.keyboard.press("Control+z");
    await assertPainted(page, studio, cells.slice(0, 1));
    await press(page, "Redo");
    await assertPainted(page, studio, cells);
  },
);

test("on a touch screen one finger paints, and two pan and paint nothing", async (t) => {
  const page = await emptySandbox(t, chromium, studio, {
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
  await touch("touchStart", await atCell(page, 3, 3));
  await touch("touchMove", await atCell(page, 3, 5));
  await touch("touchEnd");
  const cells = [3, 4, 5].map((y) => [3, y, "terrains/sand"]);
  await assertPainted(page, studio, cells);

  const [x, y] = await atCell(page, 8, 8);
  await touch("touchStart", [x, y]);
  await touch("touchStart", [x, y], [x + 80, y]);
  await touch("touchMove", [x, y - 40], [x + 80, y - 40]);
  await touch("touchEnd");
  assert.ok(Math.abs((await atCell(page, 8, 8))[1] - (y - 40)) < 4);
  await assertPainted(page, studio, cells);
});

test("a build in the middle of a stroke waits for its end", async (t) => {
  const { studio } = project();
  const page = await emptySandbox(t, chromium, studio, STILL);
  await press(page, "terrains/sand");
  await page.mouse.move(...(await atCell(page, 3, 3)));
  await page.mouse.down();
  studio.draw("terrains/added", studio.picture("assets/terrains/wood.png"));
  studio.build();
  for (let look = 0; look < 3; look++) await page.waitForRequest(/latest-run/);
  await page.mouse.move(...(await atCell(page, 3, 5)));
  await page.mouse.up();
  await page.getByRole("button", { name: "terrains/added" }).waitFor();
  await assertPainted(
    page,
    studio,
    [3, 4, 5].map((y) => [3, y, "terrains/sand"]),
  );
});
