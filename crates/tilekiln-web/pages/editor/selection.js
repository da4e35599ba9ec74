// The sprites that the user has ticked in the gallery.

/**
 * The names of the selected sprites, in the order in which they were chosen.
 * @type {Set<string>}
 */
export const selection = new Set();
