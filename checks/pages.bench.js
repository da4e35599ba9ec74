// Measures how long the report and the preview take to become usable on large projects, as a
// multiple of their time on the sample. The argument is a folder of sprites, of which ten copies
// are made.

import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { ROOT, TestProject, findProgram } from "./helpers.js";

const RUNS = 9;
const MAP_SIDE = 512;

function sample() {
  const project = new TestProject(fs.readFileSync(`${ROOT}/config/tilekiln.toml`));
  fs.cpSync(`${ROOT}/assets`, project.path("assets"), { recursive: true });
  fs.cpSync(`${ROOT}/config`, project.path("config"), { recursive: true });
  return project;
}

function tenCopies(folder) {
  const project = new TestProject('exports = ["preview"]');
  for (let copy = 0; copy < 10; copy++)
    fs.cpSync(folder, project.path(`assets/${copy}`), { recursive: true });
  return project;
}

/** Repeats a tile layer's CSV data in both directions, until it is `MAP_SIDE` cells square. */
function repeatLayer(csv) {
  const lines = csv.trim().split("\n");
  const rows = lines.map((line) => line.split(",").filter(Boolean));
  const cells = [];
  for (let y = 0; y < MAP_SIDE; y++) {
    for (let x = 0; x < MAP_SIDE; x++) cells.push(rows[y % rows.length][x % rows[0].length]);
  }
  return cells.join();
}

/** Creates a copy of the sample whose map is repeated to `MAP_SIDE` cells square. */
function largeMap() {
  const project = sample();
  project.editSettings((text) => text.replace(/^(max_occlusion|no_overlap).*/gm, ""));
  const map = project
    .read("assets/maps/island.tmx")
    .replace(/(<data encoding="csv">)([^<]*)/g, (_, tag, csv) => tag + repeatLayer(csv));
  project.write(
    "assets/maps/island.tmx",
    map.replace(
      /(<(?:map|layer) [^>]*?)width="\d+" height="\d+"/g,
      `$1width="${MAP_SIDE}" height="${MAP_SIDE}"`,
    ),
  );
  return project;
}

/**
 * Runs in the page. It keeps `window.usableAt` at the time of the frame after the page last drew an
 * image, or after it first showed the time of the run, whichever is later.
 */
function recordTimeUntilUsable() {
  function markUsable() {
    requestAnimationFrame(() => (window.usableAt = performance.now()));
  }
  const { drawImage } = CanvasRenderingContext2D.prototype;
  let isMarkPending = false;
  CanvasRenderingContext2D.prototype.drawImage = function (...parameters) {
    drawImage.apply(this, parameters);
    // One paint draws thousands of images, so mark only once, when it has finished.
    if (isMarkPending) return;
    isMarkPending = true;
    queueMicrotask(() => {
      markUsable();
      isMarkPending = false;
    });
  };
  const observer = new MutationObserver(() => {
    if (!document.querySelector("time")) return;
    markUsable();
    observer.disconnect();
  });
  observer.observe(document, { childList: true, subtree: true });
}

const browser = await chromium.launch({ executablePath: findProgram("chromium", "CHROMIUM") });

/**
 * Opens a page, waits until it has drawn nothing for half a second, and returns when it became
 * usable.
 */
async function millisecondsUntilUsable(project, address) {
  const page = await browser.newPage({
    viewport: { width: 1300, height: 900 },
    reducedMotion: "reduce",
  });
  await page.addInitScript(recordTimeUntilUsable);
  await page.goto(`${pathToFileURL(project.path("out"))}/${address}`);
  await page.waitForFunction(() => performance.now() > window.usableAt + 500, null, {
    polling: 100,
  });
  const time = await page.evaluate(() => window.usableAt);
  await page.close();
  return time;
}

const [baseline, copies, map] = [sample(), tenCopies(process.argv[2]), largeMap()];
[baseline, copies, map].forEach((project) => project.build());
const cases = [
  ["Ten copies", copies, ["report.html", "preview.html#sprites", "preview.html#pages"]],
  [`A map of ${MAP_SIDE}×${MAP_SIDE}`, map, ["report.html", "preview.html#maps"]],
];
const median = (times) => times.sort((a, b) => a - b)[Math.floor(times.length / 2)];
for (const [name, project, addresses] of cases) {
  for (const address of addresses) {
    const [small, large] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      small.push(await millisecondsUntilUsable(baseline, address));
      large.push(await millisecondsUntilUsable(project, address));
    }
    console.log(
      `${name}, ${address}: ${(median(large) / median(small)).toFixed(1)} times the sample's ${median(small).toFixed(0)} ms`,
    );
  }
}
await browser.close();
