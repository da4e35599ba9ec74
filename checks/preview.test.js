import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { AWKWARD, Studio, browser, differences, fromDataUrl, program, speckled } from "./studio.js";

const chromium = await browser();
const BOARD = `
[rules]
occlusion-over-cap = "warn"
[boards.tight]
max_occlusion = 1
rows = ["?..", ".#.", "..#"]
legend = { "." = "terrains/wood", "#" = "blocks/wall", "?" = ${JSON.stringify(`props/${AWKWARD}`)} }
`;

function project(more = "") {
  const studio = Studio.sample(["preview"], BOARD + more);
  studio.draw(`props/${AWKWARD}`, speckled(1, 16, 16));
  studio.draw("__proto__", studio.picture("assets/blocks/counter.png"));
  return { studio, manifest: studio.build() };
}

/** Opens the page from the disk, as an artist does. The test fails on any script error. */
async function open(t, studio, view, launched = chromium, reducedMotion = "reduce") {
  const page = await launched.newPage({
    viewport: { width: 1300, height: 900 },
    offline: true,
    reducedMotion,
  });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.addInitScript(() => {
    const { drawImage, clearRect } = CanvasRenderingContext2D.prototype;
    Object.assign(CanvasRenderingContext2D.prototype, {
      clearRect(...rect) {
        this.canvas.drawn = [];
        clearRect.apply(this, rect);
      },
      drawImage(image, ...rects) {
        this.canvas.drawn.push([rects.slice(0, 4), rects.slice(4)]);
        drawImage.call(this, image, ...rects);
      },
    });
  });
  await page.goto(`${pathToFileURL(studio.path("out/preview.html"))}#${view}`);
  await page.waitForSelector("canvas, img, #status.error");
  t.after(async () => {
    const injected = await page.evaluate(() => window.injected);
    await page.close();
    assert.deepEqual([errors, injected], [[], undefined]);
  });
  return page;
}

// A page on the disk may draw its neighbours' pixels; only this flag lets a test read them back.
const reader = await browser("--allow-file-access-from-files");
async function canvases(page) {
  return (await page.$$eval("canvas", (all) => all.map((canvas) => canvas.toDataURL()))).map(
    fromDataUrl,
  );
}

async function show(page, view) {
  await page.getByRole("link", { name: view, exact: true }).click();
  await page.waitForSelector(`nav a[aria-current=true]:text("${view}")`);
}

async function clickCell(page, x, y, button = "left") {
  const [at, box] = await page.$eval(
    ".well svg",
    (svg, [across, down]) => {
      const point = new DOMPoint(across, down).matrixTransform(svg.getScreenCTM());
      return [[point.x, point.y], svg.getBoundingClientRect().bottom <= innerHeight];
    },
    [(x - y) * 16, (x + y) * 8],
  );
  assert.ok(box, "the canvas is in view");
  await page.mouse.click(...at, { button });
}

const { studio, manifest } = project();

test("every canvas of every view has pixels", async (t) => {
  const page = await open(t, studio, "boards", reader);
  for (const view of ["Boards", "Terrains", "Pages", "Sprites"]) {
    await show(page, view);
    const all = await canvases(page);
    assert.ok(all.length > 0 && all.every(({ data }) => data.some(Boolean)), view);
  }
});

for (const [name, built] of [
  ["upright", studio],
  ["rotated", project("[atlas]\nrotate = true\n").studio],
]) {
  test(`boards from ${name} sprites equal the pipeline's pictures`, async (t) => {
    const all = await canvases(await open(t, built, "boards", reader));
    const themes = ["default", "cozy-clean", "night", "voxel"];
    const files = ["inn", "tight"].flatMap((board) =>
      themes.map((theme) => `out/${theme}/boards/${board}.png`),
    );
    assert.equal(all.length, files.length);
    files.forEach((file, at) =>
      assert.equal(differences(all[at], built.picture(file), { slack: 1 }), 0, file),
    );

    const alpha = ({ data }) => data.filter((_, at) => at % 4 === 3);
    assert.deepEqual(alpha(all[0]), alpha(all[2]));
    assert.ok(differences(all[0], all[2]) > 10_000);
  });
}

test("the table, the outlines and the hover tell each cell's depth", async (t) => {
  const page = await open(t, studio, "boards");
  for (const [at, board] of Object.values(manifest.boards).entries()) {
    const section = page.locator("main section").nth(at);
    const rows = await section
      .locator("tbody tr")
      .evaluateAll((all) => all.map(({ cells }) => `${cells[0].innerText}: ${cells[1].innerText}`));
    const deep = board.depth.flatMap((row, y) =>
      row.flatMap((depth, x) => (depth > 0 ? [`${x}, ${y}: ${depth}`] : [])),
    );
    assert.deepEqual(rows.sort(), deep.sort());
    const outlined = await section.locator(".over").first().getAttribute("d");
    assert.equal(outlined, at === 0 ? "" : "M0,-8 16,0 0,8 -16,0Z");
  }
  await clickCell(page, 3, 5);
  assert.equal(
    await page.innerText("#tip"),
    "Cell 3, 5\nheight 2, depth 0\nterrains/wood\nblocks/wall",
  );
});

test("painting gives the runtime's tiles, from both sets", async (t) => {
  const page = await open(t, studio, "terrains");
  await page.getByRole("button", { name: "Clear" }).click();
  const rows = Array.from({ length: 12 }, () => Array(12).fill(""));
  let seed = 1;
  const next = (below) => (seed = (seed * 48271) % 2147483647) % below;
  for (const name of [...Object.keys(manifest.terrains), "terrains/grass", ""]) {
    await page.getByRole("button", { name: name || "terrains/sand" }).click();
    for (let stroke = 0; stroke < (name ? 30 : 8); stroke++) {
      const [x, y] = [next(12), next(12)];
      rows[y][x] = name;
      await clickCell(page, x, y, name ? "left" : "right");
    }
  }
  const [blob, dual] = studio.tiles(rows).map((tiles) => tiles.map(([, , ...rects]) => rects));
  assert.ok(blob.length > 200);
  assert.deepEqual(await page.$eval(".well canvas", (canvas) => canvas.drawn), blob);
  await page.getByRole("button", { name: "Dual grid" }).click();
  assert.deepEqual(await page.$eval(".well canvas", (canvas) => canvas.drawn), dual);
});

test("water moves on a board and in the sandbox", async (t) => {
  for (const view of ["boards", "terrains"]) {
    const page = await open(t, studio, view, chromium, "no-preference");
    const first = await page.$eval(".well canvas", (canvas) => String(canvas.drawn));
    await page.waitForFunction(
      (frame) => String(document.querySelector(".well canvas").drawn) !== frame,
      first,
    );
  }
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
  const page = await open(t, studio, "terrains");
  await page.getByRole("button", { name: "Clear" }).click();
  const rows = Array.from({ length: 12 }, () => Array(12).fill(""));
  for (const [x, name] of [
    "terrains/stone",
    "street",
    "terrains/road",
    "terrains/wood",
  ].entries()) {
    await page.getByRole("button", { name }).click();
    await clickCell(page, 4 + x, 5);
    rows[5][4 + x] = name;
  }
  for (const [set, tiles] of studio.tiles(rows).entries()) {
    await page.getByRole("button", { name: ["Blob", "Dual grid"][set] }).click();
    const wanted = tiles.map(([, , ...rects]) => rects);
    assert.deepEqual(await page.$eval(".well canvas", (canvas) => canvas.drawn), wanted);
  }
});

test("names stay text, the search finds them, and animations play", async (t) => {
  const page = await open(t, studio, "sprites");
  for (const [search, name] of [
    ["ONERROR props", `props/${AWKWARD}`],
    ["proto", "__proto__"],
  ]) {
    await page.getByRole("searchbox").fill(search);
    assert.deepEqual(
      await page.$$eval("figcaption", (all) => all.map((text) => text.firstChild.data)),
      [name],
    );
  }
  await page.getByRole("searchbox").fill("walk-east");
  const first = await page.$eval("canvas", (canvas) => String(canvas.drawn));
  await page.waitForFunction(
    (frame) => String(document.querySelector("canvas").drawn) !== frame,
    first,
  );
});

test("an open page follows `watch` through failures, and keeps what was painted", async (t) => {
  const { studio } = project();
  const watch = spawn(program("tilekiln"), ["watch", "--project", studio.root], {
    stdio: "ignore",
  });
  t.after(() => watch.kill());
  const page = await open(t, studio, "terrains");
  await page.getByRole("button", { name: "Clear" }).click();
  await clickCell(page, 2, 3);
  const places = () => page.$eval(".well canvas", ({ drawn }) => drawn.map(([, place]) => place));
  const painted = await places();
  const says = (text) => page.locator("#findings", { hasText: text }).waitFor();

  studio.draw(`blocks/${AWKWARD}`, speckled(1, 31, 48));
  await says(`assets/blocks/${AWKWARD}.png`);
  assert.equal(await page.innerText("#status"), "Build failed");
  const settings = studio.read("config/tilekiln.toml");
  studio.write("config/tilekiln.toml", `${settings}\n[atlsa]`);
  await says("atlsa");

  fs.rmSync(studio.path(`assets/blocks/${AWKWARD}.png`));
  studio.draw("terrains/added", studio.picture("assets/terrains/wood.png"));
  studio.write("config/tilekiln.toml", settings);
  await page.getByRole("button", { name: "terrains/added" }).waitFor();
  assert.equal(await page.innerText("#status"), "1 warning");
  assert.deepEqual(await places(), painted);
  assert.ok(painted.length > 0);
});

test("a first build that fails still has a page that says why", async (t) => {
  const broken = new Studio('exports = ["preview"]');
  broken.write("assets/half.png", "not a picture");
  assert.throws(() => broken.build());
  assert.match(await (await open(t, broken, "")).innerText("#findings"), /half\.png/);
});

test("a map's picture is shown in the chosen theme", async (t) => {
  const page = await open(t, project('[[maps]]\nmatch = "maps/*"\n').studio, "maps");
  await page.getByLabel("Theme").selectOption("night");
  await page.waitForFunction(
    () => document.querySelector("img[src^='night/maps/']")?.naturalWidth === 480,
  );
});
