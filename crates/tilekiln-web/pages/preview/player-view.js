// The view that plays one animation, or all the directions of a facing set side by side.

import { button, dimText, div, html } from "../shared/elements.js";
import { clamp } from "../shared/geometry.js";
import { withKey } from "../shared/ui-state.js";
import {
  clipSprites,
  describeClip,
  frameAt,
  frameStartTimes,
  playClip,
  reducedMotion,
  titledClips,
} from "./animation.js";
import { cardZoomMenu, preferences, routeHash, themeMenu } from "./controls.js";
import { thumbnail } from "./thumbnail.js";
import { painters, requestRepaint } from "./updates.js";

/** @import { Child } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { Clip, Sprite } from "./types.js" */

/** The largest width and height of each picture when the zoom is "Fit", in CSS pixels. */
const PICTURE_SIZE = 240;

/** The playback state, which is kept across re-renders. */
const playback = {
  /** The name of the animation or facing set that was last opened. */
  name: "",
  /** The playback position at the last seek, in milliseconds. */
  seekTime: 0,
  /**
   * The value of `performance.now()` at the last seek, or undefined while playback is paused.
   * @type {number | undefined}
   */
  startedAt: undefined,
};

function isPlaying() {
  return playback.startedAt !== undefined;
}

/** Returns the current playback position, in milliseconds. */
function playbackTime() {
  if (playback.startedAt === undefined) return playback.seekTime;
  return playback.seekTime + (performance.now() - playback.startedAt);
}

/**
 * Jumps to a playback position, and either plays from there or pauses.
 * @param {number} time In milliseconds.
 * @param {{ play: boolean }} options
 */
function seek(time, { play }) {
  playback.seekTime = time;
  playback.startedAt = play ? performance.now() : undefined;
  requestRepaint();
}

/**
 * Creates the player's toolbar, and a card for each clip. All the clips play in step.
 * @param {Art} art
 * @param {"set" | "animation"} kind
 * @param {string} name
 * @param {(title: string) => Child} cardControls Creates any controls for the card with this title.
 */
export function playerView(art, kind, name, cardControls = () => "") {
  const titled = titledClips(art, kind, name);
  if (titled.length === 0) return [dimText(`There is no ${kind} named ${name} now.`)];
  if (playback.name !== name) seek(0, { play: !reducedMotion.matches });
  playback.name = name;

  const clips = titled.map(({ clip }) => clip);
  const allFrames = clipSprites(art, clips);
  const cards = titled.map(({ title, clip }) =>
    clipCard(art, title, clip, allFrames, cardControls(title)),
  );
  let longest = clips[0];
  for (const clip of clips) {
    if (clip.frames.length > longest.frames.length) longest = clip;
  }
  const toolbar = div(
    "bar",
    html("h2", {}, name),
    ...(longest.frames.length > 1 ? playbackControls(longest) : []),
    themeMenu(art),
    cardZoomMenu(),
  );
  return [toolbar, withKey("facings", div("scroll", div("cards", ...cards)))];
}

/**
 * Creates the card that plays one clip, with a link to the sprite of its current frame.
 * @param {Art} art
 * @param {string} title
 * @param {Clip} clip
 * @param {Sprite[]} allFrames The frames of every clip in the view, so that all the cards have the
 *   same size.
 * @param {Child} controls
 */
function clipCard(art, title, clip, allFrames, controls) {
  const frameLink = withKey(`frame:${title}`, html("a", { href: "#" }));
  const { cardZoom: zoom, showGuides } = preferences;
  const picture = thumbnail(art, allFrames, { zoom, fitSize: PICTURE_SIZE, showGuides }, () => {
    const time = playbackTime();
    const frameName = isPlaying() ? playClip(clip, time) : clip.frames[frameAt(clip, time).index];
    frameLink.textContent = frameName;
    frameLink.href = routeHash("sprite", frameName);
    return art.sprites.named(frameName);
  });
  const caption = div("caption", html("p", {}, title), html("p", {}, frameLink), controls);
  return div("card", div("well", picture), caption);
}

/**
 * Creates the step and play buttons, the frame slider and the frame counter for a clip.
 * @param {Clip} clip
 */
function playbackControls(clip) {
  const startTimes = frameStartTimes(clip);
  const frameCount = clip.frames.length;
  const currentFrame = () => frameAt(clip, playbackTime()).index;
  const hasEnded = () => !clip.loop && playbackTime() >= startTimes[frameCount];

  /**
   * Pauses on the next or the previous frame. A looping clip wraps around at its ends.
   * @param {1 | -1} direction
   */
  function step(direction) {
    const target = currentFrame() + direction;
    const frame = clip.loop ? (target + frameCount) % frameCount : clamp(target, 0, frameCount - 1);
    seek(startTimes[frame], { play: false });
  }
  const backButton = button("back", () => step(-1), "Step back");
  const forwardButton = button("on", () => step(1), "Step on");
  const playButton = button("play", () => {
    if (hasEnded()) seek(0, { play: true });
    else seek(playbackTime(), { play: !isPlaying() });
  });
  const slider = withKey(
    "frame",
    html("input", { type: "range", ariaLabel: "Frame", max: String(frameCount - 1) }),
  );
  slider.oninput = () => seek(startTimes[slider.valueAsNumber], { play: false });

  const counter = html("output", { className: "dim" });
  painters.set(counter, () => {
    // Schedule the next repaint, so that the controls advance even when no card is in view.
    if (isPlaying()) playClip(clip, playbackTime());
    if (hasEnded()) playButton.textContent = "Play again";
    else playButton.textContent = isPlaying() ? "Pause" : "Play";
    slider.valueAsNumber = currentFrame();
    counter.value = `Frame ${currentFrame() + 1} of ${describeClip(clip)}`;
  });
  requestRepaint();
  return [div("group", backButton, forwardButton, playButton), slider, counter];
}
