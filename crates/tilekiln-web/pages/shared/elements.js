// Functions that create the DOM elements of both pages. They insert text only as text nodes, so a
// file name can never be interpreted as markup.

import { withKey } from "./ui-state.js";

/** @import { Child } from "./types.js" */

/**
 * Creates an HTML element with these properties and children.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Creates an SVG element with these attributes and children.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Node} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {...Child} children
 */
export function div(className, ...children) {
  return html("div", { className }, ...children);
}

/**
 * Returns an element of the page's `body.html`, which is known to exist.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Creates a paragraph of secondary text, in a dim colour.
 * @param {...Child} text
 */
export function dimText(...text) {
  return html("p", { className: "dim" }, ...text);
}

/**
 * Creates a button.
 * @param {string} key Identifies the button, so that it keeps the focus after a re-render.
 * @param {() => void} onclick
 * @param {...Child} label
 */
export function button(key, onclick, ...label) {
  return withKey(key, html("button", { onclick }, ...label));
}

/**
 * Splits text into nodes, with each span between backticks in a code element. The backticks stay
 * visible, because they may be part of a file name and not markup.
 * @param {string} text
 * @returns {Child[]}
 */
export function withInlineCode(text) {
  const backtick = () => html("span", { className: "tick" }, "`");
  // Because the pattern has a capture group, the code spans are at the odd indices.
  return text
    .split(/`([^`]*)`/)
    .map((span, index) =>
      index % 2 === 1 ? html("code", {}, backtick(), span, backtick()) : span,
    );
}

/**
 * Shows a command or a settings snippet beside a button that copies it to the clipboard.
 * @param {string} key Identifies the block across re-renders.
 * @param {string} text
 */
export function copyableText(key, text) {
  const block = withKey(`text:${key}`, html("pre", {}, text));
  const copyButton = button(`copy:${key}`, copy, "Copy");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      copyButton.textContent = "Copied";
    } catch {
      // The browser refused access to the clipboard, so select the text for the user to copy.
      getSelection()?.selectAllChildren(block);
      copyButton.textContent = "Press Ctrl+C";
    }
  }
  return div("copyable", block, copyButton);
}

/**
 * Creates a search field that calls `onInput` after every edit.
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => void} onInput
 */
export function searchBox(label, value, onInput) {
  const input = html("input", { type: "search", placeholder: label, ariaLabel: label, value });
  input.oninput = () => onInput(input.value);
  return withKey(label, input);
}
