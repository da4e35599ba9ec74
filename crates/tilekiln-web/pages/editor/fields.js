// The form controls that the editor's views share.

import { button, div, html } from "../shared/elements.js";
import { withKey } from "../shared/ui-state.js";

/** @import { Child, Pair } from "../shared/types.js" */

/**
 * @typedef {object} Limits
 * @property {number} min
 * @property {number} max
 * @property {number | "any"} [step] The default allows whole numbers only.
 */

/**
 * Creates a row of controls with a title before them.
 * @param {string} title
 * @param {...Child} controls
 */
export function row(title, ...controls) {
  return div("field", html("span", {}, title), div("group", ...controls));
}

/**
 * Creates an input for a number. A value that breaks the limits is marked, and goes no further.
 * @param {string} label
 * @param {number | undefined} value
 * @param {Limits} limits
 * @param {(value: number) => void} onValue
 * @param {"input" | "change"} event Whether each keystroke counts, or only the finished number.
 */
export function numberInput(label, value, { min, max, step = 1 }, onValue, event = "input") {
  const input = html("input", {
    type: "number",
    ariaLabel: label,
    min: String(min),
    max: String(max),
    step: String(step),
    value: String(value ?? ""),
    required: value !== undefined,
  });
  if (event === "change") input.dataset.savesOnChange = "";
  input.addEventListener(event, () => {
    input.title = input.validationMessage;
    if (input.value && input.validity.valid) onValue(input.valueAsNumber);
  });
  return withKey(label, input);
}

/**
 * A form whose inputs show values that something else may change too, such as a drag. It updates the
 * inputs in place, since a re-render would interrupt the user.
 */
export class LiveForm {
  /** @param {() => void} onChange Called after each change to a value. */
  constructor(onChange) {
    this.onChange = onChange;
    /** @type {Map<HTMLInputElement, () => number>} */
    this.inputs = new Map();
  }

  /**
   * @param {string} label
   * @param {Limits} limits
   * @param {() => number} read
   * @param {(value: number) => void} write
   */
  number(label, limits, read, write) {
    const input = numberInput(label, read(), limits, (value) => {
      write(value);
      this.changed();
    });
    this.inputs.set(input, read);
    return input;
  }

  /**
   * Creates a row with an x input and a y input.
   * @param {string} label
   * @param {Limits} limits
   * @param {() => Pair} read
   * @param {(value: Pair) => void} write
   */
  pair(label, limits, read, write) {
    const inputs = ["x", "y"].map((name, axis) =>
      this.number(
        `${label} ${name}`,
        limits,
        () => read()[axis],
        (value) => write(/** @type {Pair} */ (read().with(axis, value))),
      ),
    );
    return row(label, ...inputs);
  }

  /** Call this after a value has changed. */
  changed() {
    for (const [input, read] of this.inputs) {
      // Setting the same value again would disturb the caret while the user types.
      if (input.valueAsNumber !== read()) input.valueAsNumber = read();
    }
    this.onChange();
  }
}

/**
 * The text in each name field, which is kept across re-renders.
 * @type {Map<string, string>}
 */
const typedNames = new Map();

/**
 * Creates a field for the name of something new, with the button that makes it.
 * @param {string} label
 * @param {string} action The button's text.
 * @param {(name: string) => Promise<boolean>} create Resolves to whether the thing was made.
 * @param {(name: string) => boolean} isTaken
 */
export function nameForm(label, action, create, isTaken) {
  const value = typedNames.get(label) ?? "";
  const input = html("input", { type: "text", placeholder: label, ariaLabel: label, value });
  input.oninput = () => {
    typedNames.set(label, input.value);
    input.setCustomValidity("");
  };
  async function submit() {
    const name = input.value.trim();
    input.setCustomValidity(!name ? "Type a name." : isTaken(name) ? "That name is taken." : "");
    if (!input.reportValidity()) return;
    typedNames.delete(label);
    if (!(await create(name))) typedNames.set(label, name);
  }
  input.onkeydown = ({ key }) => {
    if (key === "Enter") submit();
  };
  return div("group name-form", withKey(label, input), button(action, submit, action));
}

/**
 * Creates the button for a view's main action.
 * @param {string} label
 * @param {() => void} onClick
 */
export function mainButton(label, onClick) {
  return Object.assign(button(label, onClick, label), { className: "main" });
}

/**
 * Returns a table's own value for a key. Users choose the keys, so one may be "constructor".
 * @template T
 * @param {Record<string, T> | null | undefined} table
 * @param {string} key
 */
export function own(table, key) {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}
