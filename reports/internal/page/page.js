"use strict";

/**
 * Sorts a table by one column. Cells without a value stay last either way.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const numeric = heading.classList.contains("number");
  const was = heading.getAttribute("aria-sort");
  const descending = was === null ? numeric : was === "ascending";
  table.querySelectorAll("[aria-sort]").forEach((th) => th.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const collator = new Intl.Collator(undefined, { numeric: true });
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: (numeric ? cell.dataset.value : cell.textContent) ?? "" };
  });
  keyed.sort((a, b) => {
    if (a.key === "" || b.key === "") return Number(a.key === "") - Number(b.key === "");
    const order = numeric ? Number(a.key) - Number(b.key) : collator.compare(a.key, b.key);
    return descending ? -order : order;
  });
  table.tBodies[0].append(...keyed.map((k) => k.row));
}

document.addEventListener("click", (event) => {
  const heading = event.target instanceof Element ? event.target.closest("th > button")?.closest("th") : null;
  const table = heading?.closest("table");
  if (heading && table) sortBy(table, heading);
});

// Paper cannot be unfolded. A long table stays as the reader left it, to save pages.
window.addEventListener("beforeprint", () => {
  document.querySelectorAll("details").forEach((details) => (details.open ||= !details.querySelector(".long")));
});
