// Evaluates to a list of the page's layout faults.
(() => {
  const slack = 1; // pixels
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth + slack) faults.push(`the page is ${root.scrollWidth} wide`);

  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    if (frame.width === 0) continue;
    const name = svg.getAttribute("aria-label");
    if (/NaN|Inf|\d{7}/.test([...svg.querySelectorAll("path")].map((p) => p.getAttribute("d")).join())) {
      faults.push(`${name}: a path has a broken coordinate`);
    }
    const labels = [...svg.querySelectorAll("text")].map((t) => ({ text: t.textContent, box: t.getBoundingClientRect() }));
    labels.forEach(({ text, box }, i) => {
      const outside = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
      if (outside > slack) faults.push(`${name}: "${text}" is clipped`);
      for (const other of labels.slice(0, i)) {
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        if (across > slack && down > slack) faults.push(`${name}: "${text}" overlaps "${other.text}"`);
      }
    });
  }
  return faults;
})();
