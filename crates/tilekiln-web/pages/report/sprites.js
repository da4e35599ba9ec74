// The art that has no finding, but is not verified either.

const NAMES_AT_ONCE = 300;

/** @param {SpriteLists} lists */
function spriteLists({ unguarded, guarded, unaccepted }) {
  const matches = matcher(filters.search);
  const plain = (/** @type {string} */ name) => make("li", {}, name);
  const withCommand = (/** @type {SpriteLists["unaccepted"][0]} */ [name, isNew, command]) =>
    make(
      "li",
      {},
      `${name} is ${isNew ? "new" : "redrawn"}`,
      copyable(`unaccepted:${name}`, command),
    );
  const notJudged = "Their pixels can't prove their alignment, as with props and characters.";
  return [
    spriteList(
      "Not accepted yet",
      "The lock does not guard these as they are now.",
      unaccepted.filter(([name]) => matches(name)),
      withCommand,
    ),
    spriteList(
      "Not judged, and unguarded",
      `${notJudged} Run \`tilekiln accept\`, and a move will fail the check.`,
      unguarded.filter(matches),
      plain,
    ),
    spriteList(
      "Not judged, but guarded",
      `${notJudged} They have been accepted, so a move fails the check.`,
      guarded.filter(matches),
      plain,
    ),
  ].flat();
}

/** @template T @param {string} title @param {string} about @param {T[]} items @param {(item: T) => Node} show */
function spriteList(title, about, items, show) {
  const content = () => {
    const list = make("ul", { className: typeof items[0] === "string" ? "names" : "" });
    return [
      remark(...prose(about)),
      list,
      growingList({ key: title, container: list, first: NAMES_AT_ONCE }, items, show),
    ];
  };
  return items.length > 0
    ? [fold(title, `${title}: ${items.length.toLocaleString("en")}`, content)]
    : [];
}
