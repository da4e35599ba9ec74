// The controls of an animation, which put its frames in order and time them.

import { button, div, html } from "../shared/elements.js";
import { paginate } from "../shared/lists.js";
import { uiState, restoreUiState, withKey } from "../shared/ui-state.js";
import { menu } from "../preview/controls.js";
import { playerView } from "../preview/player-view.js";
import { thumbnail } from "../preview/thumbnail.js";
import { artChange, edit, keyChange, query, state } from "./connection.js";
import { numberInput, own } from "./fields.js";

/** @import { Art } from "../preview/art.js" */
/** @import { Clip, MenuOption } from "../preview/types.js" */
/** @import { Keys, KeysInEffect } from "./types.js" */

/** @typedef {{ sprite: string, ms: number }} Frame */

const MS_LIMITS = { min: 1, max: 3_600_000 };
const FRAME_PICTURE_SIZE = 72;

/** @type {MenuOption[]} */
const PLAY_MODES = [
  ["loop", "In a loop"],
  ["once", "Once"],
  ["ping-pong", "Back and forth"],
];

/**
 * Creates the controls for the time of all frames, and for how they play.
 * @param {string} name
 * @param {Clip} clip
 * @param {string | undefined} play The value in the settings, if they have one.
 * @param {(title: string, keys: Keys) => void} setKeys
 */
export function timingControls(name, clip, play, setKeys) {
  const commonTime = new Set(clip.ms).size === 1 ? clip.ms[0] : undefined;
  const time = numberInput(
    "Time of each frame",
    commonTime,
    MS_LIMITS,
    (ms) => setKeys(`Time ${name}`, { frame_ms: ms }),
    "change",
  );
  return [
    html("label", {}, "Each frame", time, "ms"),
    menu("Play", PLAY_MODES, play ?? (clip.loop ? "loop" : "once"), (mode) =>
      setKeys(`Play ${name}`, { play: mode }),
    ),
  ];
}

/**
 * @param {Art} art
 * @param {string} name
 */
export function animationEditor(art, name) {
  const clip = art.animations.get(name);
  /** @type {KeysInEffect | undefined} */
  const keys = clip && query("keys", { keys: { group: name } }).value;
  if (!clip || !keys) return playerView(art, "animation", name);

  const listed = own(state.settings.animations, name);
  // The keys are those of the first frame, so they may be meant for another animation that shows it.
  const bounces =
    clip.frames.length > 3 && clip.frames.slice(1).join() === clip.frames.slice(1).reverse().join();
  const inheritedPlay =
    keys.play?.[0] === "ping-pong" && bounces ? "ping-pong" : clip.loop ? "loop" : "once";
  const play = listed?.play ?? inheritedPlay;
  // The way back is added by the pipeline.
  const count =
    listed?.frames.length ??
    (play === "ping-pong" ? clip.frames.length / 2 + 1 : clip.frames.length);
  const frames = clip.frames
    .slice(0, count)
    .map((sprite, index) => ({ sprite, ms: clip.ms[index] }));

  /** @type {(title: string, changed: Keys) => Promise<boolean>} */
  const saveListed = (title, changed) =>
    edit(
      title,
      Object.entries(changed).map(([key, value]) => keyChange(["animations", name, key], value)),
    );

  // A table with a `*` in its name overrides the sections, and stands for other animations too.
  const wildcard = Object.keys(state.settings.animations ?? {}).find((key) =>
    fitsWildcard(key, name),
  );

  /** @type {(title: string, changed: Keys) => void} */
  function setKeys(title, changed) {
    const table = listed ? name : wildcard;
    const ofTable = Object.entries(changed).map(([key, value]) =>
      keyChange(["animations", table ?? name, key], value),
    );
    edit(title, table ? ofTable : [artChange({ group: name }, changed)]);
  }

  /**
   * Saves a new order of the frames.
   * @param {Frame[]} ordered
   */
  function reorder(ordered) {
    const title = `Order the frames of ${name}`;
    const names = ordered.map(({ sprite }) => sprite);
    if (wildcard && !listed) {
      const [before, after] = wildcard.split("*");
      const stem = name.slice(before.length, name.length - after.length);
      const spellings = own(state.settings.animations, wildcard)?.frames ?? [];
      const spelled = names.map(
        (sprite) => spellings.find((text) => text.replace("*", () => stem) === sprite) ?? sprite,
      );
      return edit(title, [
        keyChange(["animations", wildcard, "frames"], spelled),
        keyChange(["animations", wildcard, "frame_ms"], timesOf(ordered)),
      ]);
    }
    return saveListed(title, {
      frames: names,
      frame_ms: timesOf(ordered),
      ...(play === "loop" ? {} : { play }),
    });
  }

  /** @type {(index: number, ms: number) => void} */
  const retime = (index, ms) =>
    setKeys(`Time ${name}`, { frame_ms: timesOf(frames.with(index, { ...frames[index], ms })) });

  const strip = withKey("frames", div("frames"));
  const more = paginate(
    { key: `frames:${name}`, container: strip, initialCount: 64 },
    [...frames.keys()],
    (index) => frameCard(art, frames, index, reorder, retime),
  );
  return [
    ...playerView(art, "animation", name),
    strip,
    div("bar actions", ...timingControls(name, clip, play, setKeys), more),
  ];
}

/**
 * Whether the name of an `[animations]` table has a `*` that lets it stand for this animation.
 * @param {string} table
 * @param {string} name
 */
function fitsWildcard(table, name) {
  const [before, after] = table.split("*");
  return (
    after !== undefined && name.startsWith(before) && name.slice(before.length).endsWith(after)
  );
}

/**
 * Returns the value of `frame_ms`: one time if all frames have it, or else a list.
 * @param {Frame[]} frames
 */
function timesOf(frames) {
  const times = frames.map(({ ms }) => ms);
  return new Set(times).size === 1 ? times[0] : times;
}

/**
 * Creates the card of one frame. It can be dragged to another's place, or moved with its buttons.
 * @param {Art} art
 * @param {Frame[]} frames
 * @param {number} index
 * @param {(frames: Frame[]) => Promise<boolean>} reorder
 * @param {(index: number, ms: number) => void} retime
 */
function frameCard(art, frames, index, reorder, retime) {
  const { sprite: name, ms } = frames[index];
  /** @type {(from: number, to: number) => Frame[]} */
  const moved = (from, to) => frames.toSpliced(from, 1).toSpliced(to, 0, frames[from]);

  /** @type {(symbol: string, action: string, isPossible: boolean, result: Frame[], place?: number) => HTMLElement} */
  function tool(symbol, action, isPossible, result, place = index) {
    async function apply() {
      if (!isPossible || !(await reorder(result))) return;
      // The focus follows the frame, so that it can be moved on from the keyboard.
      uiState.focus = { key: `${action}:${place}` };
      restoreUiState();
    }
    const label = `${action} frame ${index + 1}`;
    return Object.assign(button(`${action}:${index}`, apply, symbol), {
      ariaLabel: label,
      title: label,
      ariaDisabled: String(!isPossible),
    });
  }

  const sprite = art.sprites.named(name);
  const options = { zoom: 0, fitSize: FRAME_PICTURE_SIZE, showGuides: false };
  const card = div(
    "frame stack",
    div("well", sprite ? thumbnail(art, [sprite], options) : ""),
    html("p", { className: "dim", title: name }, name.split("/").at(-1) ?? name),
    html(
      "label",
      {},
      numberInput(
        `Time of frame ${index + 1}`,
        ms,
        MS_LIMITS,
        (time) => retime(index, time),
        "change",
      ),
      "ms",
    ),
    div(
      "group",
      tool("←", "Advance", index > 0, moved(index, index - 1), index - 1),
      tool("→", "Delay", index < frames.length - 1, moved(index, index + 1), index + 1),
      tool("+", "Repeat", true, frames.toSpliced(index, 0, frames[index])),
      tool("✕", "Remove", frames.length > 1, frames.toSpliced(index, 1)),
    ),
  );
  card.draggable = true;
  card.ondragstart = ({ dataTransfer }) => dataTransfer?.setData("tilekiln/frame", String(index));
  card.ondragover = (event) => event.preventDefault();
  card.ondrop = (event) => {
    event.preventDefault();
    const from = event.dataTransfer?.getData("tilekiln/frame");
    if (from && Number(from) !== index) reorder(moved(Number(from), index));
  };
  return card;
}
