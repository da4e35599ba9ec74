// The controls of a facing set: which way each facing points, and how its animations play.

import { button, dimText, div, html } from "../shared/elements.js";
import { DIRECTIONS, titledClips } from "../preview/animation.js";
import { checkbox, menu, viewLink } from "../preview/controls.js";
import { playerView } from "../preview/player-view.js";
import { timingControls } from "./animation-editor.js";
import { artChange, edit, query } from "./connection.js";
import { describeDirection, turned } from "./directions.js";

/** @import { Art } from "../preview/art.js" */
/** @import { MenuOption } from "../preview/types.js" */
/** @import { Keys, KeysInEffect } from "./types.js" */

/** Whether pointing one facing turns all of them. If not, it changes places with one other. */
let turnsAll = true;

/**
 * @param {Art} art
 * @param {string} name
 */
export function setEditor(art, name) {
  const clips = titledClips(art, "set", name);
  /** @type {KeysInEffect} */
  const keys = query("keys", { keys: { group: name } }).value ?? {};
  const section = (keys.facings ?? keys.pattern)?.[1];
  if (clips.length === 0 || section === undefined) return playerView(art, "set", name);

  /** @type {Record<string, string>} */
  const words = keys.facings?.[0] ?? Object.fromEntries(clips.map(({ title }) => [title, title]));

  /**
   * Gives each facing a new direction, in all the sets that share this one's pattern.
   * @param {(direction: string) => string} move
   */
  const point = (move) => {
    const moved = new Map(
      Object.entries(words).map(([direction, word]) => [move(direction), word]),
    );
    const inOrder = DIRECTIONS.filter((direction) => moved.has(direction));
    const facings = Object.fromEntries(
      inOrder.map((direction) => [direction, moved.get(direction)]),
    );
    edit(`Point the facings of ${name}`, [artChange({ section }, { facings })]);
  };

  /** @param {string} from */
  function cardControls(from) {
    if (!(from in words)) return dimText("A mirror image");
    /** @type {MenuOption[]} */
    const options = DIRECTIONS.map((direction) => [direction, describeDirection(art, direction)]);
    const faces = menu(`“${words[from]}” faces`, options, from, (to) => {
      const eighths = DIRECTIONS.indexOf(to) - DIRECTIONS.indexOf(from);
      const swap = { [from]: to, [to]: from };
      point((direction) =>
        turnsAll ? turned(direction, eighths) : (swap[direction] ?? direction),
      );
    });
    const shown = art.facings.get(name)?.[from] ?? "";
    const link = art.animations.has(shown) ? viewLink("animation", shown, "Order its frames") : "";
    return div("stack", faces, link);
  }

  const reverse = () => point((direction) => turned("n", -DIRECTIONS.indexOf(direction)));
  /** @type {(title: string, changed: Keys) => void} */
  const setKeys = (title, changed) => void edit(title, [artChange({ group: name }, changed)]);
  const { clip } = clips[0];
  const bar = div(
    "bar actions",
    html("span", { className: "dim" }, "Say which way one of them looks."),
    checkbox("Turn the others with it", turnsAll, (checked) => (turnsAll = checked)),
    button("reverse", reverse, "They go round the other way"),
    checkbox("Mirror the missing ones", keys.mirror?.[0] ?? false, (mirror) => {
      edit(`Mirror the facings of ${name}`, [artChange({ section }, { mirror })]);
    }),
    ...(clip.frames.length > 1 ? timingControls(name, clip, keys.play?.[0], setKeys) : []),
  );
  return [...playerView(art, "set", name, cardControls), bar];
}
