// Talks to the server of `tilekiln edit`, and keeps the page in step with the project.

import { byId, button, html } from "../shared/elements.js";
import { showRun } from "../preview/app.js";
import { rerender, userPause } from "../preview/updates.js";

/** @import { Change, Keys, Scope, State, Value } from "./types.js" */

const RETRY_DELAY_MS = 1000;

/**
 * The state that is on the screen. The page is first rendered once there is one.
 * @type {State}
 */
export let state;

/** The page's actions and updates, which run one after another. */
let queue = Promise.resolve();
let pendingActions = 0;
let pendingRequests = 0;

/**
 * Marks the page as busy until the answers to all its requests are shown.
 * @param {1 | -1} change
 */
function countRequests(change) {
  pendingRequests += change;
  document.body.ariaBusy = String(pendingRequests > 0);
}

/**
 * Fetches JSON from the server. Throws its reason if the request is refused.
 * @param {string} url
 * @param {RequestInit} [options]
 */
async function fetchJson(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The editor has stopped. Run `tilekiln edit` again, and open its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {object | string} request */
export function ask(request) {
  return fetchJson("request", { method: "POST", body: JSON.stringify(request) });
}

/**
 * Shows why something was refused, until the next action. Empty text hides the message.
 * @param {string} text
 */
function showRefusal(text) {
  const close = button("close", () => showRefusal(""), "Close");
  byId("refusal").replaceChildren(...(text ? [html("pre", {}, text), close] : []));
}

addEventListener("hashchange", () => showRefusal(""));

/** @param {State} next */
async function show(next) {
  if (state && next.at <= state.at) return;
  state = next;
  await showRun(next);
}

/** Shows each run of the pipeline, for ever. */
export async function followRuns() {
  let hasFailed = false;
  for (let known = 0; ;) {
    // A browser has few connections for each server, so a tab that is out of sight holds none.
    if (document.hidden && known > 0) {
      await new Promise((resume) =>
        document.addEventListener("visibilitychange", resume, { once: true }),
      );
    }
    try {
      /** @type {State} */
      const next = await fetchJson(`state?${known}`);
      known = next.at;
      if (hasFailed) showRefusal("");
      hasFailed = false;
      const shown = queue.then(() => show(next));
      queue = shown.catch(reportError);
      await queue;
    } catch (error) {
      hasFailed = true;
      showRefusal(/** @type {Error} */ (error).message);
      await new Promise((resume) => setTimeout(resume, RETRY_DELAY_MS));
    }
  }
}

/**
 * Sends a request that changes the project, after those that were sent before it.
 * @param {() => object | string | Promise<object>} createRequest Called when it is the request's turn.
 * @param {() => void} [onSaved] Called before the result is shown.
 * @returns {Promise<boolean>} Whether the change was made.
 */
export function act(createRequest, onSaved) {
  pendingActions++;
  countRequests(1);
  async function send() {
    try {
      const next = await ask(await createRequest());
      showRefusal("");
      ownRevision = next.revision;
      onSaved?.();
      if (next.at > state.at) await show(next);
      else await userPause().then(rerender);
      return true;
    } catch (error) {
      showRefusal(`Nothing was changed: ${/** @type {Error} */ (error).message}`);
      // This puts back the controls that show what was refused.
      await userPause().then(rerender);
      return false;
    } finally {
      pendingActions--;
      countRequests(-1);
    }
  }
  const sent = queue.then(send);
  queue = sent.then(() => {}, reportError);
  return sent;
}

/** The revision of the settings after this page's last action. */
let ownRevision = "";

/**
 * Changes the settings. The server refuses if anyone else has changed them since the user looked.
 * @param {string} title What the Undo button will call it.
 * @param {Change[] | (() => Change[] | Promise<Change[]>)} changes A function is called after earlier edits are shown.
 * @param {() => void} [onSaved]
 */
export function edit(title, changes, onSaved) {
  let { revision } = state;
  const isQueued = pendingActions > 0;
  const createRequest = async () => {
    // The edits that were queued before this one are the user's own, and so no surprise.
    if (isQueued && state.revision === ownRevision) revision = ownRevision;
    return {
      edit: { title, revision, changes: Array.isArray(changes) ? changes : await changes() },
    };
  };
  return act(createRequest, onSaved);
}

/**
 * @param {string[]} path
 * @param {Value | null} value
 * @returns {Change}
 */
export function keyChange(path, value) {
  return { key: { path, value } };
}

/**
 * @param {Scope} scope
 * @param {Keys} keys
 * @returns {Change}
 */
export function artChange(scope, keys) {
  return { art: { scope, keys } };
}

/** @type {Map<string, { request: string, at: number, value?: any, error?: string }>} */
const answers = new Map();

/**
 * Returns the latest answer to a request that changes nothing. If that answer is from an earlier
 * run, or there is none, it asks the server and re-renders the page when the answer comes.
 * @param {string} key Identifies the use. Only the last request is remembered for each.
 * @param {object | string} request
 * @param {string} [validFor] An earlier answer is not shown meanwhile if it had another value of this.
 * @returns {{ value?: any, error?: string }}
 */
export function query(key, request, validFor) {
  const text = JSON.stringify([request, validFor]);
  const known = answers.get(key);
  if (known?.request === text && known.at === state.at) return known;

  const answer = { ...(known?.request === text ? known : {}), request: text, at: state.at };
  answers.set(key, answer);
  countRequests(1);
  ask(request)
    .then(
      (value) => ({ value, error: undefined }),
      (error) => ({ value: undefined, error: error.message }),
    )
    .then(async (result) => {
      const isNew =
        JSON.stringify([result.value, result.error]) !==
        JSON.stringify([answer.value, answer.error]);
      Object.assign(answer, result);
      if (isNew && answers.get(key) === answer) await userPause().then(rerender);
    })
    .finally(() => countRequests(-1));
  return answer;
}
