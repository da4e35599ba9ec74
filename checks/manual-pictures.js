// Takes the manual's pictures of the editor, the preview and the report, from the sample's art.
// Run it with `node manual-pictures.js` after `cargo build --workspace --profile test`.

import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { TestProject, findProgram } from "./helpers.js";

const ROOT = path.join(import.meta.dirname, "..");

const project = new TestProject();
for (const folder of ["assets", "config"])
  fs.cpSync(path.join(ROOT, folder), project.path(folder), { recursive: true });

const browser = await chromium.launch({ executablePath: findProgram("chromium", "CHROMIUM") });
const page = await browser.newPage({ viewport: { width: 1240, height: 800 } });

async function save(name, part = page) {
  await page.waitForTimeout(1500);
  await part.screenshot({ path: path.join(ROOT, `docs/pictures/${name}.png`) });
}

const { address, editor } = await project.edit();
await page.goto(`${address}#sprite/props/lamp`);
await page.locator(".viewport").press("ArrowUp");
await save("editor-sprite");

await page.getByRole("link", { name: "Terrains", exact: true }).click();
await page.getByRole("combobox", { name: "Build", exact: true }).selectOption("terrains/road");
await page.getByLabel("Only its pieces").check();
await save("editor-terrain");

await page.getByRole("link", { name: "Sheets", exact: true }).click();
fs.copyFileSync(project.path("assets/terrains/stone.png"), project.path("assets/stones.png"));
await page.getByRole("link", { name: "stones.png", exact: true }).click();
await page.getByRole("combobox", { name: "Cut it", exact: true }).selectOption("grids");
await page.getByLabel("Size y").fill("32");
await save("editor-sheet");
fs.rmSync(project.path("assets/stones.png"));

await page.getByRole("link", { name: "Themes", exact: true }).click();
await save("editor-theme");
editor.kill();

project.tilekiln("build");
await page.goto(pathToFileURL(project.path("out/preview.html")).href);
await save("preview");

fs.copyFileSync(
  path.join(ROOT, "checks/one-pixel-high.png"),
  project.path("assets/blocks/tower.png"),
);
project.tilekiln("build");
await page.setViewportSize({ width: 760, height: 800 });
await page.goto(pathToFileURL(project.path("out/report.html")).href);
await save("report", page.locator("section:has(article)"));
await browser.close();
