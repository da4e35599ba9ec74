// Elements whose content is made only when it is asked for.

/** @param {string} key @param {Child} title @param {() => Child[]} content @param {boolean} startsOpen */
function fold(key, title, content, startsOpen = false) {
  const open = place.folds[key] ?? startsOpen;
  const details = make("details", { open }, keyed(key, make("summary", {}, title)));
  const fill = () => details.open && details.children.length === 1 && details.append(...content());
  details.ontoggle = () => {
    place.folds[key] = details.open;
    fill();
  };
  fill();
  return details;
}

/**
 * Puts the first items in a container, and gives a button that adds more.
 * @template T
 * @param {{ key: string, container: HTMLElement, first: number, step?: number }} list
 * @param {T[]} items
 * @param {(item: T) => Node} show
 */
function growingList({ key, container, first, step = first }, items, show) {
  let length = 0;
  const growTo = (/** @type {number} */ wanted) => {
    items.slice(length, wanted).forEach((item) => container.append(show(item)));
    length = Math.min(wanted, items.length);
    more.textContent = `Show more: ${(items.length - length).toLocaleString("en")} left`;
    more.hidden = length === items.length;
  };
  // Each press adds more than the last, so that the end of a long list can be reached.
  const more = button(`more:${key}`, () =>
    growTo((place.lengths[key] = length + Math.max(step, length >> 1))),
  );
  more.className = "more";
  growTo(place.lengths[key] ?? first);
  return more;
}
