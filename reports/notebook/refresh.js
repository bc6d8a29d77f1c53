"use strict";

/** Reloads the page once the server has a newer one. The browser keeps the place. */
async function refreshWhenStale() {
  const shown = document.querySelector("[data-revision]")?.getAttribute("data-revision");
  const latest = await fetch("/revision").then(
    (response) => (response.ok ? response.text() : shown),
    () => shown, // the server has stopped, and may start again
  );
  if (latest === shown) setTimeout(refreshWhenStale, 400);
  else location.reload();
}

refreshWhenStale();
