// Asks our server again and again. It outlasts the server's restart.

export async function poll(address, onState, onAway, pauseMs) {
  for (;;) {
    const state = await fetch(address()).then((response) => (response.ok ? response.json() : null)).catch(() => null);
    if (state) onState(state);
    else onAway();
    await new Promise((resume) => setTimeout(resume, state ? pauseMs : 1000));
  }
}
