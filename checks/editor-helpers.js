// Helpers that start `tilekiln edit`, and operate its page as a user would.

import assert from "node:assert/strict";
import path from "node:path";
import { drag, openPage, toWindowPoint, waitForArt, waitForPaint } from "./page-helpers.js";

export const SETTINGS = "config/tilekiln.toml";

/** Starts the editor on a project, and opens a view of it. */
export async function openEditor(t, browser, project, fragment = "") {
  const { address } = await project.edit(t);
  const page = await openPage(t, browser, project, address + fragment);
  await settle(page);
  return page;
}

/** Waits until the page has shown the results of all its actions, and fails if one was refused. */
export async function settle(page) {
  await page.waitForFunction(() => document.body.ariaBusy !== "true");
  assert.equal(await page.innerText("#refusal"), "");
}

/** Clicks the button that has exactly this name, and waits for what it does. */
export async function press(page, name, within = page) {
  await within.getByRole("button", { name, exact: true }).click();
  await settle(page);
}

/** Chooses an option of a menu by its value, and waits for what that does. */
export async function choose(page, label, value) {
  await page.getByRole("combobox", { name: label, exact: true }).selectOption(value);
  await settle(page);
}

/** Types over the content of a field, key by key. A line break in the text presses Enter. */
export async function type(page, label, text) {
  const field = page.getByLabel(label, { exact: true });
  await field.press("Control+a");
  await field.pressSequentially(text);
  await settle(page);
}

export async function openTab(page, name) {
  await page.locator("nav").getByRole("link", { name, exact: true }).click();
  await page.locator("nav [aria-current=true]", { hasText: name }).waitFor();
  await settle(page);
}

/** Goes to a sprite by typing its address. */
export async function openSprite(page, name) {
  await page.goto(page.url().replace(/(#.*)?$/, `#sprite/${name}`));
  await page.locator("h2", { hasText: name }).waitFor();
  await settle(page);
}

/** Chooses a file in the Grid tab or the Sheets tab, and waits until it is drawn. */
export async function openFile(page, file) {
  await page.getByRole("searchbox", { name: "Search files" }).fill(file);
  await page.getByRole("link", { name: file, exact: true }).click();
  await page.locator("h2", { hasText: file }).waitFor();
  await settle(page);
  await waitForArt(page);
}

/** Drags between two pixels of the art in the viewport. */
export async function dragOnArt(page, from, to) {
  await drag(page, await toWindowPoint(page, from), await toWindowPoint(page, to));
}

export async function clickOnArt(page, pixel) {
  await page.mouse.click(...(await toWindowPoint(page, pixel)));
}

/** Answers the question of `init` that has this text. */
export async function answer(page, text, button) {
  await press(page, button, page.locator("section", { hasText: text }).first());
}

/** Saves a picture of the page in the folder that `TILEKILN_PICTURES` names, if it names one. */
export async function takePicture(page, name) {
  const folder = process.env.TILEKILN_PICTURES;
  if (!folder) return;
  await page.waitForTimeout(400);
  await waitForPaint(page);
  await page.screenshot({ path: path.join(folder, `${name}.png`) });
}
