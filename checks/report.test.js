// Tests of the report, opened from the disk in real browsers.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import {
  HOSTILE_NAME,
  TestProject,
  builtProgram,
  diamond,
  patternImage,
  seededRandom,
} from "./helpers.js";
import {
  chromium,
  clickButton,
  clickCopy,
  openPage,
  testInBothBrowsers,
  waitForText,
} from "./page-helpers.js";

/** Returns a project whose build has failed, because its only tile is one pixel too high. */
function misalignedProject() {
  const project = new TestProject("[grid]\ntile = [256, 128]\n");
  project.writeSprite("tile", diamond(256, 1, 63));
  assert.equal(project.tilekiln("build"), 1);
  return project;
}

testInBothBrowsers("under `watch`, the report shows each run and its time", async (t, browser) => {
  const project = TestProject.sample([]);
  project.build();
  const page = await openPage(t, browser, project, "report.html");
  project.watch(t);
  const settings = project.read("config/tilekiln.toml");
  const wall = project.readImage("assets/blocks/wall.png");
  const breakages = [
    [() => project.editSettings((text) => `${text}\n[atlsa]`), "#failure", "atlsa"],
    [() => fs.rmSync(project.path("config/tilekiln.toml")), "#failure", "has gone"],
    [() => fs.rmSync(project.path("assets/blocks/wall.png")), "article", "blocks/wall"],
  ];
  for (const [breakProject, selector, text] of breakages) {
    const before = Date.now();
    breakProject();
    await waitForText(page, selector, text);
    assert.doesNotMatch(await page.innerText("h1"), /No faults/);
    await page.waitForFunction(
      (before) => Date.parse(document.querySelector("time")?.dateTime) >= before,
      before,
    );
    project.write("config/tilekiln.toml", settings);
    project.writeSprite("blocks/wall", wall);
    await waitForText(page, "h1", "No faults found");
  }
});

testInBothBrowsers(
  "a misalignment of 1 px is magnified, and is gone after `fix`",
  async (t, browser) => {
    const project = misalignedProject();
    const page = await openPage(t, browser, project, "report.html");
    const arrow = page.getByRole("img", { name: "Magnified" }).locator(".arrow");
    assert.match(await arrow.getAttribute("d"), /^M128,191L128,192/);
    assert.ok((await arrow.evaluate((path) => path.getScreenCTM().a)) >= 10);
    assert.equal(await clickCopy(page), "tilekiln fix");
    assert.equal(project.tilekiln("fix"), 0);
    await waitForText(page, "h1", "No faults found");
    assert.equal(await page.locator("article").count(), 0);
  },
);

testInBothBrowsers(
  "a pack with one wrong setting is one entry, which can be filtered and cleared",
  async (t, browser) => {
    const project = new TestProject("[grid]\ntile = [32, 16]\n");
    for (let n = 0; n < 335; n++) project.writeSprite(`pack/${n % 5}/tile${n}`, diamond(32, 3));
    project.write("assets/a.tif", "");
    project.writeSprite("own", diamond(32));
    project.tilekiln("build");
    const page = await openPage(t, browser, project, "report.html");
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

    const section = await clickCopy(page);
    assert.equal(section, '[[assets]]\nsprites = "pack/**"\nmargin = 3\n');
    project.editSettings((text) => text + section);
    project.build();
    await waitForText(page, "h1", "with warnings");
    assert.equal(await page.getByRole("searchbox").inputValue(), "TILE333");
  },
);

test("10,000 findings with pictures, or 63,000 without, take under 20 MB", async (t) => {
  const noisy = new TestProject(
    '[grid]\ntile = [32, 16]\n[[assets]]\nmatch = "*"\nslice = [32, 32]\n',
  );
  const sheet = patternImage(1, 3200, 3200);
  // Random colours do not compress, so each figure is as large as it can be.
  const random = seededRandom();
  for (let index = 0; index < sheet.data.length; index++) {
    const isAlpha = index % 4 === 3;
    if (!isAlpha) sheet.data[index] = random() % 256;
  }
  noisy.writeSprite("sheet", sheet);
  const rows = JSON.stringify(Array(256).fill("a".repeat(256)));
  const board = new TestProject(
    `[grid]\ntile = [32, 16]\n[[assets]]\nmatch = "*"\nbase = "none"\nblock_height = 1\n[boards.b]\nmax_occlusion = 3\nlegend.a = "a"\nrows = ${rows}`,
  );
  board.writeSprite("a", diamond(32));
  for (const [project, count] of [
    [noisy, "10,000 errors"],
    [board, "63,504 errors"],
  ]) {
    project.tilekiln("build");
    assert.ok(fs.statSync(project.path("out/report.html")).size < 20e6);
    await waitForText(await openPage(t, chromium, project, "report.html"), "section", count);
  }
});

testInBothBrowsers(
  "moved art is shown before and after, with a command that runs whatever its name",
  async (t, browser) => {
    const project = new TestProject("");
    const names = [HOSTILE_NAME, "a `b`  c", "it's (new)"];
    names.forEach((name, seed) =>
      project.writeSprite(name, patternImage(seed, 20, 20, [4, 4, 4, 4])),
    );
    project.tilekiln("accept");
    names.forEach((name, seed) =>
      project.writeSprite(name, patternImage(seed, 20, 20, [4, 5, 4, 3])),
    );
    project.tilekiln("build");
    const page = await openPage(t, browser, project, "report.html");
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
    commands.forEach((command, index) => assert.ok(helps[index].includes(command), helps[index]));
    const script = commands.map((command) => `${command} || true`).join("\n");
    project.run("sh", "-c", `PATH="$0:$PATH"\n${script}`, path.dirname(builtProgram("tilekiln")));
    await waitForText(page, "h1", "No faults found");
  },
);

testInBothBrowsers(
  "a cell over the cap is shown on its board, with what hides it",
  async (t, browser) => {
    const project = TestProject.sample(
      [],
      '[boards.b]\nmax_occlusion = 1\nrows = ["..#", ".#.", "..#"]\nlegend = { "." = "terrains/wood", "#" = "blocks/wall" }',
    );
    project.tilekiln("build");
    const page = await openPage(t, browser, project, "report.html");
    await waitForText(page, "figcaption", "the cell (0, 0)");
    assert.deepEqual(
      await Promise.all(
        ["hidden-cell", "occluder", "tall"].map((kind) => page.locator(`path.${kind}`).count()),
      ),
      [1, 2, 1],
    );
  },
);

test('"Show more" reaches every sprite in the list of unverified sprites', async (t) => {
  const project = new TestProject('[[assets]]\nmatch = "*"\nslice = [2, 2]\n');
  project.writeSprite("my sheet", patternImage(1, 60, 60));
  project.build();
  const page = await openPage(t, chromium, project, "report.html");
  await page.getByText("Not judged, and unguarded: 900").click();
  await clickButton(page, "Show more: 600 left");
  await clickButton(page, "Show more: 300 left");
  assert.equal(new Set(await page.locator("li").allInnerTexts()).size, 900);
  await page.getByRole("searchbox").fill("899");
  assert.deepEqual(await page.locator("li").allInnerTexts(), ["my sheet/899"]);
});

test("with no `watch`, the page polls for a run less and less often", async (t) => {
  const page = await openPage(t, chromium, misalignedProject(), "report.html");
  await page.clock.install();
  await page.reload();
  await page.waitForSelector("time");
  let polls = 0;
  page.on("request", () => polls++);
  const pollsIn = async (seconds) => {
    polls = 0;
    for (let step = 0; step < 4 * seconds; step++) await page.clock.runFor(250);
    return polls;
  };
  assert.ok((await pollsIn(5)) >= 4);
  await page.clock.fastForward("10:00");
  assert.ok((await pollsIn(60)) <= 3);
  polls = 0;
  await Promise.all([
    page.waitForEvent("request"),
    page.evaluate(() => dispatchEvent(new Event("focus"))),
  ]);
});

test("over HTTP, the report follows two builds that land in one second", async (t) => {
  const project = misalignedProject();
  // Like most servers, this one tells a changed file only by the second in which it was written.
  const server = http.createServer(({ url, headers }, response) => {
    if (url.includes(".html") && headers["if-modified-since"]) return response.writeHead(304).end();
    const file = project.path(url.split("?")[0]);
    fs.readFile(file, (error, bytes) =>
      response
        .writeHead(error ? 404 : 200, { "Last-Modified": new Date().toUTCString() })
        .end(bytes),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const page = await openPage(
    t,
    chromium,
    project,
    `http://127.0.0.1:${server.address().port}/out/report.html`,
  );
  await waitForText(page, "h1", "needs mending");
  project.tilekiln("fix");
  await waitForText(page, "h1", "No faults found");
});

test("settings that are wrong at the first build give a report that says so", async (t) => {
  const project = new TestProject("[gird]\n");
  project.writeSprite("tile", diamond(32));
  assert.equal(project.tilekiln("build"), 2);
  const page = await openPage(t, chromium, project, "report.html");
  await waitForText(page, "#failure", "did you mean `grid`");
  project.write("config/tilekiln.toml", "");
  project.build();
  await waitForText(page, "h1", "No faults found");
});

test("a tile that is nearly right, and a new anchor on 16 frames, are each one entry with one remedy", async (t) => {
  const project = new TestProject("[grid]\ntile = [128, 64]\n");
  for (let n = 0; n < 16; n++) project.writeSprite(`walk/${n}`, diamond(132, 0, 33));
  project.tilekiln("build");
  const page = await openPage(t, chromium, project, "report.html");
  assert.equal(await clickCopy(page), "tile = [132, 66]\n");

  const anchored = (y) => `[[assets]]\nmatch = "**"\nanchor = [66, ${y}]\n`;
  project.write("config/tilekiln.toml", anchored(60));
  project.tilekiln("accept");
  project.write("config/tilekiln.toml", anchored(62));
  project.tilekiln("build");
  await waitForText(page, "h2", "A new anchor puts 16 sprites");
  assert.deepEqual(
    [await page.locator("article").count(), await page.locator("section pre").count()],
    [2, 1],
  );
  assert.equal(project.tilekiln(...(await clickCopy(page)).split(" ").slice(1)), 0);
});

test("a filter does not hide new errors in silence, and a long block of settings shows its key", async (t) => {
  const project = misalignedProject();
  const page = await openPage(t, chromium, project, "report.html");
  await page.locator("#overview").getByRole("button", { name: "base-off-grid" }).click();
  project.writeSprite("tile", diamond(256));
  for (let n = 0; n < 60; n++)
    project.writeSprite(
      `a prop with a long name ${n}`,
      patternImage(n, 256, 128, [100, 9, 100, 30]),
    );
  project.tilekiln("build");
  await waitForText(page, "section", 'It sets `base = "free"`');
  await page.getByRole("searchbox").fill("nothing of the kind");
  await waitForText(page, "#filters", "The filters hide 60 errors");
});
