// Ties the video and the chosen turn to each other.

import { byId } from "../dom.js";
import { choose, chosen, game, onTurn, turnAt } from "./game.js";
import { fetchWhole, isServed } from "./media.js";

const FRAME_SECONDS = 1 / 30;

export const video = byId("video");
const ticksPerVideoSecond = game.ticksPerSecond * game.videoSpeed;

// Set while the video is being loaded again. It holds whether to play once it is here.
let loading = null;
let hasFailed = false;

const source = video?.src;
const isWhole = () => video.src.startsWith("blob:");
// From a server that ignores Range requests, Chromium can seek nowhere, and Firefox only in what has arrived.
const canSeek = () => isWhole() || (video.seekable.length > 0 && video.seekable.end(0) > video.duration - 1);

export const showVideo = () => byId("stage").scrollIntoView({ block: "nearest" });

export function togglePlay() {
  if (!video) return;
  showVideo();
  if (hasFailed) reload({ play: true });
  else if (loading) loading.play = !loading.play;
  else if (video.paused) video.play().catch(() => {}); // Rejected when paused again before it starts.
  else video.pause();
  showState();
}

export function pause() {
  if (!video) return;
  if (loading) loading.play = false;
  video.pause();
  showState();
}

function showState() {
  byId("play").textContent = loading?.play ? "Loading" : video.paused ? "Play" : "Pause";
  byId("video-loading").hidden = !loading?.isFetching;
  byId("no-video").hidden = !hasFailed;
}

async function reload({ play }) {
  loading = { play, isFetching: isServed };
  hasFailed = false;
  video.pause();
  showState();
  try {
    const address = isServed ? await fetchWhole(source) : source;
    URL.revokeObjectURL(video.src);
    loading.isFetching = false;
    video.src = address;
  } catch {
    fail();
  }
}

function fail() {
  loading = null;
  hasFailed = true;
  video.pause();
  showState();
}

function tieVideo() {
  // Where the page itself sent the video. It must not move the slider back if the video is too short.
  let sentTo = 0;

  function start() {
    // The first source's events can come after the fetch has begun.
    if (loading?.isFetching) return;
    const { play } = loading ?? {};
    loading = null;
    seek(chosen);
    if (play) togglePlay();
    showState();
  }

  function onPlay() {
    if (video.paused) return; // By a jump that came before this event.
    showVideo();
    if (loading) {
      loading.play = !loading.play;
      video.pause();
    } else if (hasFailed || (video.readyState && !canSeek())) {
      reload({ play: true });
    }
    showState();
  }

  function onError() {
    if (loading?.isFetching) return;
    // Safari plays nothing at all from a server that ignores Range requests.
    if (isServed && !isWhole() && !hasFailed) reload({ play: !video.paused });
    else fail();
  }

  function seek(turn) {
    // At the start the poster stays up until someone plays or moves.
    if (loading || hasFailed || !video.readyState || (turn === 0 && video.currentTime === 0 && video.paused)) return;
    if (!canSeek()) {
      reload({ play: !video.paused });
      return;
    }
    // One frame on, since the frame that is showing at a turn's tick was drawn just before it.
    video.currentTime = game.ticks[turn] / ticksPerVideoSecond + FRAME_SECONDS;
    sentTo = video.currentTime;
  }

  function follow() {
    if (loading || hasFailed || Math.abs(video.currentTime - sentTo) < 0.01) return;
    sentTo = NaN;
    // Half a tick makes up for the rounding of the video's clock.
    choose(turnAt(video.currentTime * ticksPerVideoSecond + 0.5), { byVideo: true });
  }

  onTurn((turn, { byVideo }) => byVideo || seek(turn));
  video.addEventListener("loadedmetadata", start);
  video.addEventListener("seeking", follow);
  video.addEventListener("timeupdate", follow);
  video.addEventListener("play", onPlay);
  video.addEventListener("pause", showState);
  video.addEventListener("error", onError);
  byId("play").addEventListener("click", togglePlay);
  byId("retry").addEventListener("click", () => reload({ play: false }));
  if (video.error) onError();
}

if (video) tieVideo();
