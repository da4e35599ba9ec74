// An animation, or the facings of a set side by side, played as the game would.

const DIRECTIONS = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];
/** The room for each facing when it is fitted, in CSS pixels. */
const PLAYER_ROOM = 240;

/** While it plays, `since` is when it was at `time`. @type {{ name: string, time: number, since?: number }} */
const player = { name: "", time: 0 };

/** Each with its title. A facing that does not move is a clip of one frame.
 * @param {Art} art @param {"set" | "animation"} view @param {string} name @returns {[string, Clip][]} */
function clipsOf({ facings, animations }, view, name) {
  const clip = animations.get(name);
  if (view === "animation") return clip ? [[name, clip]] : [];
  const set = facings.get(name) ?? {};
  return DIRECTIONS.filter((direction) => direction in set).map((direction) => [
    direction,
    animations.get(set[direction]) ?? { frames: [set[direction]], ms: [1], loop: false },
  ]);
}

/** @param {Art} art @param {Clip[]} clips */
function framesOf(art, clips) {
  return [...new Set(clips.flatMap(({ frames }) => frames))].flatMap(
    (name) => art.sprites.named(name) ?? [],
  );
}

/** @param {Clip} clip */
function clipFacts(clip) {
  return `${counted(clip.frames.length, "frame")}, ${startsOf(clip).at(-1)} ms${clip.loop ? "" : ", once"}`;
}

function playerTime() {
  return player.time + (player.since === undefined ? 0 : performance.now() - player.since);
}

/** @param {number} time @param {boolean} plays */
function seek(time, plays) {
  Object.assign(player, { time, since: plays ? performance.now() : undefined });
  repaint();
}

/** @param {Art} art @param {"set" | "animation"} view @param {string} name */
function playerView(art, view, name) {
  const clips = clipsOf(art, view, name);
  if (clips.length === 0) return [remark(`There is no ${view} named ${name} now.`)];
  if (player.name !== name) seek(0, !stillness.matches);
  player.name = name;

  const all = framesOf(
    art,
    clips.map(([, clip]) => clip),
  );
  const cards = clips.map(([title, clip]) => {
    const frame = keyed(`frame:${title}`, make("a", { href: "#" }));
    const choose = () => {
      const shown =
        player.since === undefined
          ? clip.frames[frameAt(clip, player.time).frame]
          : playing(clip, playerTime());
      Object.assign(frame, { textContent: shown, href: addressOf("sprite", shown) });
      return art.sprites.named(shown);
    };
    const picture = thumbnail(
      art,
      all,
      { zoom: chosen.cardZoom, room: PLAYER_ROOM, hasGuides: gallery.hasGuides },
      choose,
    );
    return box(
      "card",
      box("well", picture),
      box("caption", make("p", {}, title), make("p", {}, frame)),
    );
  });
  const longest = clips
    .map(([, clip]) => clip)
    .reduce((most, one) => (one.frames.length > most.frames.length ? one : most));
  const bar = box(
    "bar",
    make("h2", {}, name),
    ...(longest.frames.length > 1 ? transport(longest) : []),
    lookMenu(art),
    cardZoomMenu(),
  );
  return [bar, keyed("facings", box("scroll", box("cards", ...cards)))];
}

/** The controls that pause and step through a clip. @param {Clip} clip */
function transport(clip) {
  const [starts, count] = [startsOf(clip), clip.frames.length];
  const current = () => frameAt(clip, playerTime()).frame;
  const hasEnded = () => !clip.loop && playerTime() >= starts[count];
  const step = (/** @type {number} */ by) => {
    const frame = current() + by;
    seek(
      starts[clip.loop ? (frame + count) % count : Math.min(Math.max(frame, 0), count - 1)],
      false,
    );
  };
  const toggle = button("play", () =>
    hasEnded() ? seek(0, true) : seek(playerTime(), player.since === undefined),
  );
  const slider = keyed(
    "frame",
    make("input", { type: "range", ariaLabel: "Frame", max: String(count - 1) }),
  );
  slider.oninput = () => seek(starts[slider.valueAsNumber], false);
  const readout = make("output", { className: "dim" });
  painters.set(readout, () => {
    if (player.since !== undefined) playing(clip, playerTime());
    toggle.textContent = hasEnded() ? "Play again" : player.since === undefined ? "Play" : "Pause";
    slider.valueAsNumber = current();
    readout.value = `Frame ${current() + 1} of ${clipFacts(clip)}`;
  });
  repaint();
  return [
    box(
      "group",
      button("back", () => step(-1), "Step back"),
      button("on", () => step(1), "Step on"),
      toggle,
    ),
    slider,
    readout,
  ];
}
