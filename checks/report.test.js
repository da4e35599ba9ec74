import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { AWKWARD, Studio, program, speckled } from "./studio.js";
import { chromium, copy, inBoth, open, press, says } from "./visitor.js";

/** A flat tile of this width, with clear rows under it and over it. */
function diamond(width, below = 0, above = 0) {
  const picture = new PNG({ width, height: above + width / 2 + below });
  for (let y = 0; y < width / 2; y++) {
    const half = 2 * Math.min(y + 1, width / 2 - y);
    picture.data.fill(
      255,
      4 * ((above + y + 0.5) * width - half),
      4 * ((above + y + 0.5) * width + half),
    );
  }
  return picture;
}

function slipped() {
  const studio = new Studio("[grid]\ntile = [256, 128]\n");
  studio.draw("tile", diamond(256, 1, 63));
  assert.equal(studio.tilekiln("build"), 1);
  return studio;
}

inBoth("under `watch`, the report shows each run and its time", async (t, browser) => {
  const studio = Studio.sample([]);
  studio.build();
  const page = await open(t, browser, studio, "report.html");
  studio.watch(t);
  const settings = studio.read("config/tilekiln.toml");
  const wall = studio.picture("assets/blocks/wall.png");
  const mishaps = [
    [() => studio.edit((text) => `${text}\n[atlsa]`), "#failure", "atlsa"],
    [() => fs.rmSync(studio.path("config/tilekiln.toml")), "#failure", "has gone"],
    [() => fs.rmSync(studio.path("assets/blocks/wall.png")), "article", "blocks/wall"],
  ];
  for (const [mishap, where, text] of mishaps) {
    const before = Date.now();
    mishap();
    await says(page, where, text);
    assert.doesNotMatch(await page.innerText("h1"), /No faults/);
    await page.waitForFunction(
      (before) => Date.parse(document.querySelector("time")?.dateTime) >= before,
      before,
    );
    studio.write("config/tilekiln.toml", settings);
    studio.draw("blocks/wall", wall);
    await says(page, "h1", "No faults found");
  }
});

inBoth("a slip of 1 px is magnified, and is gone after `fix`", async (t, browser) => {
  const studio = slipped();
  const page = await open(t, browser, studio, "report.html");
  const arrow = page.getByRole("img", { name: "Magnified" }).locator(".arrow");
  assert.match(await arrow.getAttribute("d"), /^M128,191L128,192/);
  assert.ok((await arrow.evaluate((path) => path.getScreenCTM().a)) >= 10);
  assert.equal(await copy(page), "tilekiln fix");
  assert.equal(studio.tilekiln("fix"), 0);
  await says(page, "h1", "No faults found");
  assert.equal(await page.locator("article").count(), 0);
});

inBoth(
  "a pack with one wrong setting is one entry, which can be filtered and cleared",
  async (t, browser) => {
    const studio = new Studio("[grid]\ntile = [32, 16]\n");
    for (let n = 0; n < 335; n++) studio.draw(`pack/${n % 5}/tile${n}`, diamond(32, 3));
    studio.write("assets/a.jpg", "");
    studio.draw("own", diamond(32));
    studio.tilekiln("build");
    const page = await open(t, browser, studio, "report.html");
    const headings = () => page.locator("section > .level").allInnerTexts();
    assert.deepEqual(await headings(), [
      "670 errors · base-off-grid, canvas-off-grid",
      "1 warning · unsupported-format",
    ]);
    await page.getByRole("button", { name: "assets/pack/3" }).click();
    await page.locator("#overview").getByRole("button", { name: "canvas-off-grid" }).click();
    assert.match((await headings()).join(), /^67 of 670 errors[^;]*grid$/);
    await page.getByRole("searchbox").fill("TILE333");
    assert.deepEqual(await page.locator("h3").allInnerTexts(), ["assets/pack/3/tile333.png"]);

    const section = await copy(page);
    assert.equal(section, '[[assets]]\nsprites = "pack/**"\nmargin = 3\n');
    studio.edit((text) => text + section);
    studio.build();
    await says(page, "h1", "with warnings");
    assert.equal(await page.getByRole("searchbox").inputValue(), "TILE333");
  },
);

test("10,000 findings with pictures, or 63,000 without, take under 20 MB", async (t) => {
  const noisy = new Studio('[grid]\ntile = [32, 16]\n[[assets]]\nmatch = "*"\nslice = [32, 32]\n');
  const sheet = speckled(1, 3200, 3200);
  let seed = 1;
  sheet.data.forEach(
    (_, at) => at % 4 < 3 && (sheet.data[at] = seed = (seed * 48271) % 2147483647),
  );
  noisy.draw("sheet", sheet);
  const rows = JSON.stringify(Array(256).fill("a".repeat(256)));
  const board = new Studio(
    `[grid]\ntile = [32, 16]\n[[assets]]\nmatch = "*"\nbase = "none"\nblock_height = 1\n[boards.b]\nmax_occlusion = 3\nlegend.a = "a"\nrows = ${rows}`,
  );
  board.draw("a", diamond(32));
  for (const [studio, count] of [
    [noisy, "10,000 errors"],
    [board, "63,504 errors"],
  ]) {
    studio.tilekiln("build");
    assert.ok(fs.statSync(studio.path("out/report.html")).size < 20e6);
    await says(await open(t, chromium, studio, "report.html"), "section", count);
  }
});

inBoth(
  "moved art is shown before and after, with a command that runs whatever its name",
  async (t, browser) => {
    const studio = new Studio("");
    const names = [AWKWARD, "a `b`  c", "it's (new)"];
    names.forEach((name, seed) => studio.draw(name, speckled(seed, 20, 20, [4, 4, 4, 4])));
    studio.tilekiln("accept");
    names.forEach((name, seed) => studio.draw(name, speckled(seed, 20, 20, [4, 5, 4, 3])));
    studio.tilekiln("build");
    const page = await open(t, browser, studio, "report.html");
    const top = async (name) =>
      Number(
        await page
          .getByRole("img", { name, exact: true })
          .first()
          .locator("image")
          .getAttribute("y"),
      );
    assert.deepEqual([await top("Before"), await top("After")], [4, 5]);
    assert.deepEqual(
      await page.locator("h3").allInnerTexts(),
      names.map((name) => `assets/${name}.png`),
    );
    const commands = await page.locator("article pre").allInnerTexts();
    const helps = await page.locator(".help").allInnerTexts();
    commands.forEach((command, at) => assert.ok(helps[at].includes(command), helps[at]));
    const script = commands.map((command) => `${command} || true`).join("\n");
    studio.run("sh", "-c", `PATH="$0:$PATH"\n${script}`, path.dirname(program("tilekiln")));
    await says(page, "h1", "No faults found");
  },
);

inBoth("a cell over the cap is shown on its board, with what hides it", async (t, browser) => {
  const studio = Studio.sample(
    [],
    '[boards.b]\nmax_occlusion = 1\nrows = ["..#", ".#.", "..#"]\nlegend = { "." = "terrains/wood", "#" = "blocks/wall" }',
  );
  studio.tilekiln("build");
  const page = await open(t, browser, studio, "report.html");
  await says(page, "figcaption", "the cell (0, 0)");
  assert.deepEqual(
    await Promise.all(
      ["hidden-cell", "occluder", "tall"].map((kind) => page.locator(`path.${kind}`).count()),
    ),
    [1, 2, 1],
  );
});

test("every sprite that is not judged can be reached", async (t) => {
  const studio = new Studio('[[assets]]\nmatch = "*"\nslice = [2, 2]\n');
  studio.draw("my sheet", speckled(1, 60, 60));
  studio.build();
  const page = await open(t, chromium, studio, "report.html");
  await page.getByText("Not judged, and unguarded: 900").click();
  await press(page, "Show more: 600 left");
  await press(page, "Show more: 300 left");
  assert.equal(new Set(await page.locator("li").allInnerTexts()).size, 900);
  await page.getByRole("searchbox").fill("899");
  assert.deepEqual(await page.locator("li").allInnerTexts(), ["my sheet/899"]);
});

test("with no `watch`, the page looks for a run less and less often", async (t) => {
  const page = await open(t, chromium, slipped(), "report.html");
  await page.clock.install();
  await page.reload();
  await page.waitForSelector("time");
  let looks = 0;
  page.on("request", () => looks++);
  const looksIn = async (seconds) => {
    looks = 0;
    for (let step = 0; step < 4 * seconds; step++) await page.clock.runFor(250);
    return looks;
  };
  assert.ok((await looksIn(5)) >= 4);
  await page.clock.fastForward("10:00");
  assert.ok((await looksIn(60)) <= 3);
  looks = 0;
  await Promise.all([
    page.waitForEvent("request"),
    page.evaluate(() => dispatchEvent(new Event("focus"))),
  ]);
});
