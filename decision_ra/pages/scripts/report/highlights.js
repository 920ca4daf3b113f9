// Plays the highlights over the page. A plain link would show Safari nothing, from a server without Range.

import { byId, html } from "../dom.js";
import { fetchWhole, isServed } from "./media.js";
import { pause } from "./video.js";

function playHighlights(address) {
  const dialog = byId("highlights-player");
  const say = (text) => clip.isConnected && (dialog.querySelector("[role=status]").textContent = text);
  const giveUp = () => say("The video could not be loaded.");
  const clip = html("video", { src: address, controls: "", autoplay: "", playsinline: "" });
  clip.addEventListener("loadedmetadata", () => say(""));
  clip.addEventListener("error", () => {
    if (!isServed || clip.src !== address) return giveUp();
    say("Loading the whole video.");
    fetchWhole(address).then((whole) => (clip.src = whole), giveUp);
  });
  dialog.append(clip);
  dialog.addEventListener("close", () => clip.remove(), { once: true });
  say("");
  pause();
  dialog.showModal();
}

for (const link of document.querySelectorAll("#highlights a")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    playHighlights(link.href);
  });
}
