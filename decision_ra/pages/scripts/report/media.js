// Fetching a whole video, for servers that cannot send a part of one.

// A page that was opened from disk may fetch nothing.
export const isServed = location.protocol !== "file:";

export async function fetchWhole(address) {
  // Past the cache, where it would wait for the video element's own unfinished request.
  const response = await fetch(address, { cache: "no-store" });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return URL.createObjectURL(await response.blob());
}
