// The Questions tab, which shows each doubt of `init` beside the art that it is about.

import { button, dimText, div, html, withInlineCode } from "../shared/elements.js";
import { collapsible } from "../shared/lists.js";
import { withKey } from "../shared/ui-state.js";
import { viewLink } from "../preview/controls.js";
import { thumbnail } from "../preview/thumbnail.js";
import { edit, query, state } from "./connection.js";

/** @import { Art } from "../preview/art.js" */
/** @import { Question } from "./types.js" */

const PICTURE_SIZE = 88;

/** @param {Art | undefined} art */
export function questionsView(art) {
  if (state.questions === 0) {
    return [
      html("p", {}, "No question is open. Go on to ", viewLink("sprites", "", "the sprites"), "."),
    ];
  }
  /** @type {{ value?: Question[], error?: string }} */
  const { value: questions = [], error } = query("questions", "questions", state.revision);
  const page = div(
    "stack page",
    html("h2", {}, "What the art does not tell"),
    dimText(error ?? "Each answer goes straight into the settings, and can be undone."),
    ...questions.map((question, index) => questionCard(art, question, index)),
  );
  return [withKey("questions", div("scroll", page))];
}

/**
 * @param {Art | undefined} art
 * @param {Question} question
 * @param {number} index
 */
function questionCard(art, { text, subject, sprites }, index) {
  const pictures = sprites.flatMap((name) => {
    const sprite = art?.sprites.named(name);
    if (!art || !sprite) return [];
    const picture = thumbnail(art, [sprite], { zoom: 0, fitSize: PICTURE_SIZE, showGuides: true });
    return [
      html(
        "figure",
        { title: name },
        div("well", picture),
        html("figcaption", {}, name.split("/").at(-1) ?? ""),
      ),
    ];
  });

  const { revision } = state;
  /** @type {(label: string, yes: boolean) => HTMLElement} */
  function answerButton(label, yes) {
    // The questions are renumbered by each answer, so a second click on this list must not count.
    const changes = () =>
      state.revision === revision ? [{ answer: { question: index, yes } }] : [];
    return button(`${label}:${index}`, () => edit("Answer a question", changes), label);
  }

  const card = html(
    "section",
    { className: "panel stack" },
    html("p", {}, ...withInlineCode(text)),
    div("pictures", ...pictures),
  );
  if (subject === "remark") {
    card.append(
      div(
        "group",
        answerButton("Done", true),
        viewLink("sheets", "", "Cut sheets"),
        viewLink("terrains", "", "Build terrains"),
      ),
    );
  } else if ("guess" in subject) {
    card.append(
      div("group", answerButton("Yes, keep that", true), answerButton("No, take it out", false)),
    );
  } else {
    const lines = () => [html("pre", { className: "lines" }, subject.suggestion)];
    card.append(
      collapsible(`suggestion:${subject.suggestion}`, "The settings", lines),
      div("group", answerButton("Yes, add that", true), answerButton("No", false)),
    );
  }
  return card;
}
