// Keeps the researcher's overview up to date, by fetching the page again.
"use strict";

(() => {
  const EVERY_MS = 2000;
  const live = /** @type {HTMLElement} */ (document.querySelector("#live"));
  const trouble = /** @type {HTMLElement} */ (document.querySelector("#trouble"));

  async function refresh() {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#live");
    if (!fresh) throw new Error("not the overview");
    if (fresh.isEqualNode(live)) return;
    const scrolled = [...live.querySelectorAll(".scrolls")].map((table) => table.scrollLeft);
    live.replaceChildren(...fresh.childNodes);
    live.querySelectorAll(".scrolls").forEach((table, i) => (table.scrollLeft = scrolled[i] ?? 0));
  }

  async function tick() {
    try {
      if (!document.hidden && document.querySelector("#updating:checked")) await refresh();
      trouble.textContent = "";
    } catch {
      trouble.textContent ||= "The server cannot be reached, so these figures may be old. Trying again…";
    }
    setTimeout(tick, EVERY_MS);
  }

  setTimeout(tick, EVERY_MS);
})();
