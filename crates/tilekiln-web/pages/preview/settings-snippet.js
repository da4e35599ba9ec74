// The settings that make a sprite, or a folder of them, stand as it was set up.

/** What a section could be written for: the sprite, and each folder above it, the nearest first.
 * @param {Sprite} sprite @returns {{ prefix: string, glob: string }[]} A sprite's own prefix is empty. */
function scopesOf({ name, glob }) {
  const [folders, globs] = [name, glob].map((text) => text.split("/").slice(0, -1));
  const above = folders.map((_, at) => ({
    prefix: `${folders.slice(0, at + 1).join("/")}/`,
    glob: `${globs.slice(0, at + 1).join("/")}/**`,
  }));
  return [
    { prefix: "", glob },
    ...above.reverse(),
    ...(folders.length === 0 ? [{ prefix: "/", glob: "*" }] : []),
  ];
}

/** Whether a name lies in a scope's folder. @param {string} name @param {string} prefix */
function isWithin(name, prefix) {
  return prefix === "/" ? !name.includes("/") : name.startsWith(prefix);
}

/** Whether its anchor can be written as a rule, which suits canvases of any size.
 * @param {Sprite} sprite @param {Stance} stance */
function isCentred({ size }, { anchor }) {
  return anchor[0] === Math.floor(size[0] / 2);
}

/** Whether its base is no longer where the checks look for it. @param {Sprite} sprite @param {Stance} stance */
function hasNewBase(sprite, stance) {
  return !isSame(stance.anchor, sprite.anchor) || !isSame(stance.footprint, sprite.footprint);
}

/** @param {Sprite} sprite @param {Stance} stance
 * @param {{ glob: string, isFolder: boolean, checksBase: boolean, isTrusted: boolean, changed: Partial<Stance> }} options */
function sectionFor(sprite, stance, { glob, isFolder, checksBase, isTrusted, changed }) {
  const { anchor, footprint, blocks } = stance;
  // What this sprite has by now may still be new to the rest of its folder.
  const hasNewHeight = blocks !== sprite.blocks || (isFolder && "blocks" in changed);
  const hasNewFootprint =
    !isSame(footprint, sprite.footprint) || (isFolder && "footprint" in changed);
  const lines = ["[[assets]]", `sprites = ${JSON.stringify(glob)}`];
  // A change of height alone leaves the anchor to whatever gives it now.
  if (hasNewBase(sprite, stance) || hasNewFootprint || "anchor" in changed || !hasNewHeight) {
    const isRule =
      isCentred(sprite, stance) && (isFolder || (checksBase && hasNewBase(sprite, stance)));
    lines.push(
      `anchor = ${isRule ? `{ bottom = ${sprite.size[1] - anchor[1]} }` : `[${anchor.join(", ")}]`}`,
    );
  }
  if (hasNewFootprint) lines.push(`footprint = [${footprint.join(", ")}]`);
  if (hasNewHeight) lines.push(`block_height = ${blocks}`);
  if (isTrusted) lines.push('base = "free"');
  return `\n${lines.join("\n")}\n`;
}
