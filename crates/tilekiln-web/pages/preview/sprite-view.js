// One sprite on the grid beside its neighbours, to be set up by eye.

const MOST_CELLS = 64;
const MOST_BLOCKS_HIGH = 256;
/** The steps to the neighbours, back to front. @type {Cell[]} */
const SIDES = [
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, 0],
];
/** @type {[string, string][]} */
const COMPANY = [
  ["folder", "Its folder"],
  ["itself", "Itself"],
  ["none", "None"],
];

const setup = {
  /** What the user has changed, by sprite. @type {Map<string, Partial<Stance>>} */
  changes: new Map(),
  /** How each of those stood in the build that was last shown. @type {Map<string, Stance>} */
  built: new Map(),
  company: "folder",
  prefix: "",
  checksBase: false,
};

/** @param {Sprite} sprite @returns {Stance} */
function stanceOf({ name, anchor, footprint, blocks }) {
  return { anchor, footprint, blocks, ...setup.changes.get(name) };
}

/** Drops each change that the settings have overtaken with another value. @param {Sprite} sprite */
function followSettings(sprite) {
  const [changed = {}, before = sprite] = [
    setup.changes.get(sprite.name),
    setup.built.get(sprite.name),
  ];
  for (const key of /** @type {(keyof Stance)[]} */ (Object.keys(changed))) {
    if (![before[key], changed[key]].map(String).includes(String(sprite[key]))) delete changed[key];
  }
  setup.built.set(sprite.name, sprite);
}

/** @param {Art} art @param {string} name */
function setupView(art, name) {
  const sprite = art.sprites.named(name);
  if (!sprite) return [remark(`There is no sprite named ${name} now.`)];
  followSettings(sprite);
  const isSettable = sprite.role === "still" || sprite.role === "frame";
  const settings = box("stack");
  /** @type {(() => void)[]} */
  const updates = [repaint, () => settings.replaceChildren(...settingsFor(art, sprite))];
  const change = (/** @type {Partial<Stance>} */ changed) => {
    setup.changes.set(name, { ...setup.changes.get(name), ...changed });
    updates.forEach((update) => update());
  };

  /** @param {string} ariaLabel @param {(stance: Stance) => number} read @param {(value: number, stance: Stance) => Partial<Stance>} write
   * @param {Pair} range */
  const number = (ariaLabel, read, write, [least, most]) => {
    const input = keyed(
      ariaLabel,
      make("input", {
        type: "number",
        ariaLabel,
        min: String(least),
        max: String(most),
        required: true,
      }),
    );
    input.oninput = () =>
      input.validity.valid && change(write(input.valueAsNumber, stanceOf(sprite)));
    updates.push(
      () =>
        input.valueAsNumber === read(stanceOf(sprite)) ||
        (input.valueAsNumber = read(stanceOf(sprite))),
    );
    return input;
  };
  /** @param {string} label @param {"anchor" | "footprint"} key @param {Pair} range */
  const pair = (label, key, range) =>
    ["x", "y"].map((axis, at) =>
      number(
        `${label} ${axis}`,
        (stance) => stance[key][at],
        (value, stance) => ({ [key]: stance[key].with(at, value) }),
        range,
      ),
    );
  const field = (/** @type {string} */ label, /** @type {Child[]} */ ...inputs) =>
    box("bar field", make("span", {}, label), box("group", ...inputs));
  const controls = [
    remark(
      "Drag the anchor, or nudge it with the arrow keys. Pan with the middle button, Shift or two fingers.",
    ),
    field("Anchor", ...pair("Anchor", "anchor", [-16384, 16384])),
    art.grid ? field("Footprint", ...pair("Footprint", "footprint", [1, MOST_CELLS])) : "",
    art.grid
      ? field(
          "Height",
          number(
            "Height in blocks",
            ({ blocks }) => blocks,
            (blocks) => ({ blocks }),
            [0, MOST_BLOCKS_HIGH],
          ),
        )
      : "",
    settings,
    box(
      "group",
      action("Reset", () => setup.changes.delete(name)),
    ),
  ];
  updates.forEach((update) => update());

  const viewport = new Viewport(setupSubject(art, sprite, isSettable ? change : undefined));
  const bar = box(
    "bar",
    link("sprites", "", "All sprites"),
    link("pages", name, "Its place on its page"),
    art.grid
      ? menu("Neighbours", COMPANY, setup.company, (company) => (setup.company = company))
      : "",
    lookMenu(art),
    viewport.zoomControls(),
  );
  const origin =
    sprite.role === "tile"
      ? "This tile is baked from its terrain's art."
      : "This is a mirror image. Set up the sprite that it is made from.";
  const facts = remark(`${sprite.size.join("×")} px, anchor ${sprite.anchor.join(", ")}`);
  return [
    bar,
    box(
      "split",
      viewport.element,
      sidePanel(
        "sprite",
        make("h2", {}, name),
        facts,
        ...(isSettable ? controls : [remark(origin)]),
      ),
    ),
  ];
}

/** @param {Art} art @param {Sprite} sprite */
function settingsFor(art, sprite) {
  const [stance, scopes] = [stanceOf(sprite), scopesOf(sprite)];
  const { prefix, glob } = scopes.find((scope) => scope.prefix === setup.prefix) ?? scopes[0];
  const others = prefix ? art.sprites.where((name) => isWithin(name, prefix)) : [];
  const isUneven =
    !isCentred(sprite, stance) &&
    others.some((place) => !isSame(art.sprites.at(place).size, sprite.size));
  /** @type {[string, string][]} */
  const options = scopes.map((scope) => [scope.prefix, scope.prefix ? scope.glob : "This sprite"]);
  const changed = setup.changes.get(sprite.name) ?? {};
  const hasMoved =
    hasNewBase(sprite, stance) ||
    (prefix !== "" && ("anchor" in changed || "footprint" in changed));
  const movesBase =
    hasMoved && (sprite.isJudged || others.some((place) => art.sprites.at(place).isJudged));
  return [
    menu("Settings for", options, prefix, (chosenPrefix) => (setup.prefix = chosenPrefix)),
    prefix
      ? remark(
          `${counted(others.length, "sprite")}.${isUneven ? " Their canvases differ, so one point may not suit them all. A centred anchor would." : ""}`,
        )
      : "",
    movesBase
      ? checkbox(
          "Check its base around this anchor",
          setup.checksBase,
          (isOn) => (setup.checksBase = isOn),
        )
      : "",
    copyable(
      "settings",
      sectionFor(sprite, stance, {
        glob,
        isFolder: prefix !== "",
        checksBase: setup.checksBase,
        isTrusted: movesBase && !setup.checksBase,
        changed,
      }),
    ),
    remark(
      ...prose(
        `Paste this at the end of the settings.${hasMoved ? " If the art has been accepted, run `tilekiln accept` then." : ""}`,
      ),
    ),
  ];
}

/** The art stays still, in the pixels of its canvas, and the grid moves under it.
 * @param {Art} art @param {Sprite} sprite @param {((changed: Partial<Stance>) => void) | undefined} change @returns {Subject} */
function setupSubject(art, sprite, change) {
  const { grid } = art;
  const company = companyOf(art, sprite);
  const floor = grid
    ? floorOf(grid, [0, 0], plus(sprite.footprint, [1, 1])).map((corner) =>
        plus(corner, sprite.anchor),
      )
    : [];
  const moveTo = (/** @type {Pixel} */ anchor) => change?.({ anchor });
  return {
    key: `sprite:${sprite.name}`,
    label: "The sprite. The arrow keys move its anchor",
    bounds: grown(around([...cornersOf(inkOf(sprite, sprite.anchor)), sprite.anchor, ...floor]), 4),
    paint(context) {
      const { anchor, footprint } = stanceOf(sprite);
      const look = chosenLook(art);
      const drawNeighbour = (/** @type {Sprite} */ other, /** @type {Cell} */ side) => {
        const stands = other.name === sprite.name ? { ...sprite, anchor, footprint } : other;
        const apart = times(plus(footprint, stands.footprint), 0.5);
        if (grid)
          drawSprite(
            context,
            art,
            look,
            stands,
            plus(anchor, toScreen(grid, [side[0] * apart[0], side[1] * apart[1]])),
          );
      };
      if (grid)
        drawFromAnchor(context, anchor, () =>
          outline(
            context,
            "lattice",
            latticeOf(
              grid,
              minus([-3, -3], times(minus(footprint, [1, 1]), 0.5)),
              plus(footprint, [6, 6]),
            ),
          ),
        );

      company.slice(0, 2).forEach((other, at) => drawNeighbour(other, SIDES[at]));
      drawSprite(context, art, look, sprite, sprite.anchor);
      // Those in front are faint, so that they hide nothing.
      context.globalAlpha = 0.3;
      company.slice(2).forEach((other, at) => drawNeighbour(other, SIDES[2 + at]));
      context.globalAlpha = 1;
    },
    guide(context) {
      const stance = stanceOf(sprite);
      outline(context, "lattice", [cornersOf([0, 0, ...sprite.size])]);
      drawFromAnchor(context, stance.anchor, () => outlineStance(context, grid, stance));
    },
    drag:
      change &&
      ((start) => {
        const { anchor } = stanceOf(sprite);
        return {
          move: (pixel) => moveTo(plus(anchor, rounded(minus(pixel, start)))),
          cancel: () => moveTo(anchor),
        };
      }),
    press({ key }) {
      const step = change && ARROWS[key];
      if (step) moveTo(plus(stanceOf(sprite).anchor, step));
      return Boolean(step);
    },
  };
}

/** @param {CanvasRenderingContext2D} context @param {Pixel} anchor @param {() => void} draw */
function drawFromAnchor(context, anchor, draw) {
  context.save();
  context.translate(...anchor);
  draw();
  context.restore();
}

/** Its base, its box and its anchor, around the origin.
 * @param {CanvasRenderingContext2D} context @param {Grid | null} grid @param {Stance} stance */
function outlineStance(context, grid, { footprint, blocks }) {
  if (grid) {
    const base = floorOf(grid, [0, 0], footprint);
    const top = base.map((corner) => minus(corner, [0, blocks * grid.block_px]));
    outline(context, "volume", [top, ...base.map((corner, at) => [corner, top[at]])]);
    outline(context, "base", [base]);
  }
  const cross = crossAt([0, 0], (10 * devicePixelRatio) / context.getTransform().a);
  outline(context, "halo", cross);
  outline(context, "chosen", cross);
}

/** One for each side: the sprites nearest to it by name, from the nearest folder that has any.
 * @param {Art} art @param {Sprite} sprite @returns {Sprite[]} */
function companyOf({ sprites }, sprite) {
  if (setup.company !== "folder") return setup.company === "itself" ? SIDES.map(() => sprite) : [];
  const own = sprites.names.indexOf(sprite.name);
  for (const { prefix } of scopesOf(sprite).slice(1)) {
    const others = sprites.where((name, place) => place !== own && isWithin(name, prefix));
    others.sort((a, b) => Math.abs(a - own) - Math.abs(b - own));
    if (others.length > 0) return SIDES.map((_, at) => sprites.at(others[at % others.length]));
  }
  return SIDES.map(() => sprite);
}
