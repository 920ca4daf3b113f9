// Ties the video and the chosen turn to each other.

const FRAME_SECONDS = 1 / 30;

const video = byId("video");
const ticksPerVideoSecond = game.ticksPerSecond * game.videoSpeed;

function togglePlay() {
  if (!video?.isConnected) return;
  if (video.paused) video.play().catch(() => {}); // Rejected when paused again before it starts.
  else video.pause();
}

function tieVideo() {
  // Where the page itself sent the video. It must not move the slider back if the video is too short.
  let sentTo = 0;

  function seek(turn) {
    // At the start the poster stays up until someone plays or moves.
    if (!video.readyState || (turn === 0 && video.currentTime === 0)) return;
    // One frame on, since the frame that is showing at a turn's tick was drawn just before it.
    video.currentTime = game.ticks[turn] / ticksPerVideoSecond + FRAME_SECONDS;
    sentTo = video.currentTime;
  }

  function follow() {
    if (Math.abs(video.currentTime - sentTo) < 0.01) return;
    sentTo = NaN;
    // Half a tick makes up for the rounding of the video's clock.
    choose(turnAt(video.currentTime * ticksPerVideoSecond + 0.5), { byVideo: true });
  }

  function giveUp() {
    video.remove();
    byId("play").hidden = true;
    byId("no-video").hidden = false;
  }

  onTurn((turn, { byVideo }) => byVideo || seek(turn));
  video.addEventListener("loadedmetadata", () => seek(chosen));
  video.addEventListener("seeking", follow);
  video.addEventListener("timeupdate", follow);
  video.addEventListener("play", () => (byId("play").textContent = "Pause"));
  video.addEventListener("pause", () => (byId("play").textContent = "Play"));
  video.addEventListener("error", giveUp);
  byId("play").addEventListener("click", togglePlay);
  if (video.error) giveUp();
}

if (video) tieVideo();
