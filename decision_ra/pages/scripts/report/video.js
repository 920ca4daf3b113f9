// Ties the video and the chosen turn to each other.

import { byId } from "../dom.js";
import { choose, chosen, game, onTurn, turnAt } from "./game.js";

const FRAME_SECONDS = 1 / 30;

export const video = byId("video");
const ticksPerVideoSecond = game.ticksPerSecond * game.videoSpeed;

export function togglePlay() {
  if (!video?.isConnected) return;
  if (video.paused) video.play().catch(() => {}); // Rejected when paused again before it starts.
  else video.pause();
}

function tieVideo() {
  // Where the page itself sent the video. It must not move the slider back if the video is too short.
  let sentTo = 0;
  // Set while the whole file is being fetched. It holds whether to play once the file is here.
  let loading = null;

  const isWhole = () => video.src.startsWith("blob:");
  // Not from a server that ignores Range requests, such as Python's http.server.
  const canSeek = () => isWhole() || (video.seekable.length > 0 && video.seekable.end(0) > 0);

  async function loadWhole() {
    loading = { play: !video.paused };
    video.pause();
    byId("video-loading").hidden = false;
    // Past the cache, where it would wait for the video element's own unfinished request.
    const response = await fetch(video.src, { cache: "no-store" });
    video.src = URL.createObjectURL(await response.blob());
  }

  function start() {
    // The first source's event can come after the fetch has begun.
    if (loading && !isWhole()) return;
    const { play } = loading ?? {};
    loading = null;
    byId("video-loading").hidden = true;
    seek(chosen);
    if (play) togglePlay();
  }

  function onPlay() {
    if (loading) {
      loading.play = !loading.play;
      video.pause();
    } else if (video.readyState && !canSeek()) {
      loadWhole().catch(giveUp);
    }
    showState();
  }

  function showState() {
    byId("play").textContent = loading?.play ? "Loading" : video.paused ? "Play" : "Pause";
  }

  function seek(turn) {
    // At the start the poster stays up until someone plays or moves.
    if (loading || !video.readyState || (turn === 0 && video.currentTime === 0 && video.paused)) return;
    if (!canSeek()) {
      loadWhole().catch(giveUp);
      return;
    }
    // One frame on, since the frame that is showing at a turn's tick was drawn just before it.
    video.currentTime = game.ticks[turn] / ticksPerVideoSecond + FRAME_SECONDS;
    sentTo = video.currentTime;
  }

  function follow() {
    if (loading || Math.abs(video.currentTime - sentTo) < 0.01) return;
    sentTo = NaN;
    // Half a tick makes up for the rounding of the video's clock.
    choose(turnAt(video.currentTime * ticksPerVideoSecond + 0.5), { byVideo: true });
  }

  function giveUp() {
    video.remove();
    byId("play").hidden = true;
    byId("video-loading").hidden = true;
    byId("no-video").hidden = false;
  }

  onTurn((turn, { byVideo }) => byVideo || seek(turn));
  video.addEventListener("loadedmetadata", start);
  video.addEventListener("seeking", follow);
  video.addEventListener("timeupdate", follow);
  video.addEventListener("play", onPlay);
  video.addEventListener("pause", showState);
  video.addEventListener("error", giveUp);
  byId("play").addEventListener("click", togglePlay);
  if (video.error) giveUp();
}

if (video) tieVideo();
