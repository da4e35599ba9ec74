// The links, form controls and layout pieces that the preview's views share.

import { button, byId, html, searchBox } from "../shared/elements.js";
import { withKey } from "../shared/ui-state.js";
import { rerender } from "./updates.js";

/** @import { Child } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { MenuOption } from "./types.js" */

/** The display options that all views share. They are kept when a new build arrives. */
export const preferences = {
  /** The name of the selected theme or channel. An unknown name selects the default theme. */
  theme: "",
  /** The zoom of the thumbnails on cards. 0 means that each is scaled to fit its card. */
  cardZoom: 0,
  /** Whether the thumbnails on cards show the sprite's anchor and base. */
  showGuides: true,
  search: "",
};
const CARD_ZOOMS = [0, 0.25, 0.5, 1, 2, 3, 4, 6, 8];

/**
 * Returns the URL fragment that opens a view, such as "#sprite/wall".
 * @param {string} view
 * @param {string} name The sprite, scene or animation that the view should show.
 */
export function routeHash(view, name = "") {
  return name ? `#${view}/${encodeURIComponent(name)}` : `#${view}`;
}

/**
 * Creates a link that opens a view.
 * @param {string} view
 * @param {string} name The sprite, scene or animation that the view should show, or "" for none.
 * @param {...Child} text
 */
export function viewLink(view, name, ...text) {
  const href = routeHash(view, name);
  return withKey(href, html("a", { href }, ...text));
}

/**
 * Creates a labelled drop-down menu. A change calls `onChange` and then re-renders the view.
 * @param {string} label
 * @param {MenuOption[]} options
 * @param {string} selected
 * @param {(value: string) => void} onChange
 */
export function menu(label, options, selected, onChange) {
  const select = html("select", { ariaLabel: label });
  for (const [value, text] of options) {
    select.add(new Option(text, value, false, value === selected));
  }
  select.onchange = () => {
    onChange(select.value);
    rerender();
  };
  return html("label", {}, label, withKey(label, select));
}

/**
 * Creates a labelled checkbox. A change calls `onChange` and then re-renders the view.
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 * @param {string} key Identifies the checkbox across re-renders. Pass one if the label may not be
 *   unique.
 */
export function checkbox(label, checked, onChange, key = label) {
  const input = html("input", { type: "checkbox", checked });
  input.onchange = () => {
    onChange(input.checked);
    rerender();
  };
  return html("label", {}, withKey(key, input), label);
}

/**
 * Creates a button. A click calls `onClick` and then re-renders the view.
 * @param {string} label
 * @param {() => void} onClick
 * @param {Partial<HTMLButtonElement>} properties
 */
export function actionButton(label, onClick, properties = {}) {
  function handleClick() {
    onClick();
    rerender();
  }
  return Object.assign(button(label, handleClick, label), properties);
}

/**
 * Returns the theme or channel that the user selected, or the default theme if this build has none
 * of that name.
 * @param {Art} art
 */
export function selectedTheme(art) {
  return art.themes.find(({ name }) => name === preferences.theme) ?? art.themes[0];
}

/**
 * Creates the menu of themes and channels, or returns "" if there is nothing to choose between.
 * @param {Art} art
 */
export function themeMenu(art) {
  if (art.themes.length <= 1) return "";
  /** @type {MenuOption[]} */
  const options = art.themes.map(({ name, is_channel }) => [
    name,
    is_channel ? `${name} (channel)` : name,
  ]);
  return menu("Theme", options, selectedTheme(art).name, (name) => (preferences.theme = name));
}

/**
 * Formats a zoom as "2×" or "50%". A zoom of 0 is "Fit".
 * @param {number} zoom
 */
export function formatZoom(zoom) {
  if (zoom === 0) return "Fit";
  if (zoom >= 1) return `${Number(zoom.toFixed(1))}×`;
  return `${Math.round(zoom * 100)}%`;
}

/** Creates the menu that sets the zoom of the thumbnails on cards. */
export function cardZoomMenu() {
  /** @type {MenuOption[]} */
  const options = CARD_ZOOMS.map((zoom) => [String(zoom), formatZoom(zoom)]);
  return menu("Zoom", options, String(preferences.cardZoom), (zoom) => {
    preferences.cardZoom = Number(zoom);
  });
}

/**
 * Creates the search box for sprite names. All views share its text, so a search carries over from
 * one view to the next.
 * @param {() => void} onInput
 */
export function spriteSearchBox(onInput) {
  return searchBox("Search by name", preferences.search, (text) => {
    preferences.search = text;
    onInput();
  });
}

/**
 * Creates the panel beside a viewport.
 * @param {string} key Identifies the panel, so that it keeps its scroll position after a re-render.
 * @param {...Child} children
 */
export function sidePanel(key, ...children) {
  return withKey(`panel:${key}`, html("aside", { className: "stack" }, ...children));
}

/**
 * Shows a tooltip beside the pointer, kept inside the window. Empty text hides the tooltip.
 * @param {string} text
 * @param {MouseEvent} event
 */
export function showTooltip(text, event) {
  const tooltip = byId("tip");
  tooltip.textContent = text;
  tooltip.hidden = !text;
  const maxLeft = innerWidth - tooltip.offsetWidth - 8;
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 16, maxLeft))}px`;
  const maxTop = innerHeight - tooltip.offsetHeight - 8;
  tooltip.style.top = `${Math.min(event.clientY + 16, maxTop)}px`;
}
