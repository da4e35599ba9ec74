// Shows what a change to the settings would do, with the button that saves it.

import { button, dimText, div, html, withInlineCode } from "../shared/elements.js";
import { LEVEL_NOUNS, pluralize } from "../shared/text.js";
import { preservingUiState } from "../shared/ui-state.js";
import { rerender } from "../preview/updates.js";
import { ask, edit } from "./connection.js";
import { mainButton } from "./fields.js";

/** @import { Change, Trial } from "./types.js" */

/** A change is tried once the user has left it alone for this long. */
const TRIAL_DELAY_MS = 120;
const MAX_SHOWN_LINES = 40;

/**
 * Creates a panel that tries the user's unsaved change. Call the `update` of the result whenever that
 * change is altered.
 * @param {object} options
 * @param {string} options.title What the Undo button will call the change.
 * @param {() => Change[]} options.changes Returns an empty list while there is nothing to save.
 * @param {() => void} options.discard Forgets the unsaved change.
 * @param {(trial: Trial) => Change[] | undefined} [options.amend] Returns better changes, if a first
 *   trial shows that there are any.
 */
export function trialPanel({ title, changes, discard, amend }) {
  const results = html("div", { className: "stack", role: "status" });
  let timer = 0;
  /** @type {Promise<{ changes: Change[], trial: Trial }> | undefined} */
  let latest;

  async function run() {
    const first = { changes: changes(), trial: await ask({ trial: changes() }) };
    const better = amend?.(first.trial);
    return better ? { changes: better, trial: await ask({ trial: better }) } : first;
  }

  async function showTrial() {
    if (!element.isConnected) return;
    const own = (latest ??= run());
    const content = await own.then(
      ({ trial }) => describeTrial(trial),
      (error) => [html("pre", { className: "error level" }, error.message)],
    );
    if (own === latest) preservingUiState(() => results.replaceChildren(...content));
  }

  function save() {
    const untried = changes();
    // A change that was refused is sent all the same, so that the reason is shown as for any other.
    const tried =
      amend &&
      (latest ??= run()).then(
        ({ changes }) => changes,
        () => untried,
      );
    // This panel is about to be hidden, so the keyboard's place moves to the controls above it.
    element.closest("aside")?.querySelector("select")?.focus();
    edit(title, () => tried ?? untried, discard);
  }

  function update() {
    clearTimeout(timer);
    latest = undefined;
    element.hidden = changes().length === 0;
    results.replaceChildren(dimText("Checking…"));
    if (!element.hidden) timer = setTimeout(showTrial, TRIAL_DELAY_MS);
  }

  function discardAndRender() {
    discard();
    rerender();
  }

  const buttons = div(
    "group",
    mainButton("Save", save),
    button("Discard", discardAndRender, "Discard"),
  );
  const element = div("stack trial", buttons, results);
  update();
  return { element, update };
}

/** @param {Trial} trial */
function describeTrial({ lines, reach, ended, cleared, raised }) {
  if (lines.length === 0) return [dimText("The settings say this already.")];
  const parts = [];
  if (reach > 0) parts.push(html("p", {}, `It reaches ${pluralize(reach, "sprite")}.`));
  for (const [check, count] of Object.entries(ended)) {
    const text = `It ends ${check} for ${pluralize(count, "sprite")}.`;
    parts.push(html("p", { className: "warn level" }, text));
  }
  if (Object.keys(ended).length === 0) parts.push(dimText("It ends no check."));
  if (cleared > 0)
    parts.push(html("p", { className: "good" }, `It clears ${pluralize(cleared, "finding")}.`));
  for (const [{ level, file, message }, count] of raised) {
    const heading = html(
      "span",
      { className: "level" },
      `It adds ${pluralize(count, LEVEL_NOUNS[level])}: `,
    );
    parts.push(html("p", { className: level }, heading, `${file}: `, ...withInlineCode(message)));
  }
  const shown = lines
    .slice(0, MAX_SHOWN_LINES)
    .map((line) =>
      html("span", { className: line.startsWith("+") ? "good" : "gone" }, `${line}\n`),
    );
  const rest = lines.length - shown.length;
  parts.push(
    html(
      "pre",
      { className: "lines" },
      ...shown,
      rest > 0 ? `and ${pluralize(rest, "more line")}` : "",
    ),
  );
  return parts;
}
