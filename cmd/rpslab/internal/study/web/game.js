// The participant's page. The server owns the game: this script sends numbered
// presses until each is acknowledged, and shows whatever state comes back.
"use strict";

/**
 * @typedef {{round: number, move: string, rt_ms: number}} Press
 * @typedef {{token: string, unsent: Press[]}} Saved
 * @typedef {object} State
 * @property {number} played
 * @property {number} rounds
 * @property {{you: string, computer: string, ties: number}} [score]
 * @property {{you: string, computer: string, outcome: string}} [last]
 * @property {string} [stake]
 * @property {string} [code]
 * @property {boolean} [report]
 */

(() => {
  /** @type {Record<string, string>} */
  const KEYS = { 1: "scissors", 2: "paper", 3: "rock", s: "scissors", p: "paper", r: "rock" };
  /** @type {Record<string, string>} */
  const VERDICTS = { win: "You win", loss: "The computer wins", tie: "A tie" };
  const DOUBLE_CLICK_MS = 250;
  const TIMEOUT_MS = 15000;
  const LONGEST_WAIT_MS = 4000;
  const LONGEST_REACTION_MS = 24 * 3600 * 1000;

  const { study, ticket = "", participant = "" } = document.body.dataset;
  const storageKey = `rpslab ${study} ${participant}`;

  /** @type {Saved} */
  let saved = load() ?? { token: ticket, unsent: [] };
  /** @type {State | undefined} */
  let state;
  let ready = 0; // when the person could begin to choose
  let lastClick = -Infinity;
  let sending = false;
  let stalled = false;

  /** @param {string} selector */
  function $(selector) {
    return /** @type {HTMLElement} */ (document.querySelector(selector));
  }

  /** @returns {Saved | null} */
  function load() {
    try {
      return JSON.parse(localStorage.getItem(storageKey) ?? "null");
    } catch {
      return null;
    }
  }

  /** @param {Saved | null} value */
  function store(value) {
    try {
      localStorage.setItem(storageKey, JSON.stringify(value));
    } catch {
      // With storage turned off the game still works, but not across a reload.
    }
  }

  // A tab that was left open must not take over from a newer game.
  function keepUnsent() {
    if (load()?.token === saved.token) store(saved);
  }

  /** @param {string} message */
  function warn(message) {
    if ($("#trouble").textContent !== message) $("#trouble").textContent = message;
  }

  /** @param {boolean} value */
  function stall(value) {
    stalled = value;
    for (const button of $("#moves").children) button.setAttribute("aria-disabled", String(value));
  }

  /**
   * Asks the server until it gives an answer that asking again would not change.
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<{status: number, body: any}>}
   */
  async function ask(path, body) {
    for (let wait = 250; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
      let why = "The server cannot be reached.";
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
      try {
        const response = await fetch(`api/${path}`, {
          method: body ? "POST" : "GET",
          headers: { Authorization: `Bearer ${saved.token}`, "Content-Type": "application/json" },
          body: JSON.stringify(body),
          signal: timeout.signal,
        });
        const answer = { status: response.status, body: await response.json() };
        if (answer.status < 500 && answer.status !== 408 && answer.status !== 429) {
          stall(false);
          warn("");
          return answer;
        }
        why = answer.body.error ?? why;
      } catch {
        // The network, or a proxy's error page: say so below, and try again.
      } finally {
        clearTimeout(timer);
      }
      stall(true);
      warn(`${why} Nothing is lost. Trying again…`);
      await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random() / 2)));
    }
  }

  /**
   * Takes a move. One made before the last is answered waits its turn.
   * @param {string} move
   * @param {number} at
   */
  function press(move, at) {
    if (!state || stalled) return;
    const round = Math.max(state.played, ...saved.unsent.map((p) => p.round)) + 1;
    if (round > state.rounds) return;
    saved.unsent.push({ round, move, rt_ms: Math.round(Math.min(Math.max(at - ready, 0), LONGEST_REACTION_MS)) });
    ready = at;
    keepUnsent();
    void send();
  }

  async function send() {
    if (sending) return;
    sending = true;
    while (saved.unsent.length > 0) {
      const { status, body } = await ask("round", saved.unsent[0]);
      if (status !== 200 && status !== 409) {
        stall(true);
        warn(body.error);
        break;
      }
      saved.unsent = status === 200 ? saved.unsent.slice(1) : [];
      keepUnsent();
      show(body);
      if (status === 409) warn("This game went on in another tab, so that move was not counted. This tab has caught up.");
    }
    sending = false;
  }

  /** @param {string} id */
  function reveal(id) {
    for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
  }

  /** @param {State} now */
  function show(now) {
    const first = !state;
    state = now;
    if (now.played >= now.rounds) {
      void finish(now);
      return;
    }
    $("#round").textContent = `Round ${now.played + 1} of ${now.rounds}`;
    $("#bar").setAttribute("max", String(now.rounds));
    $("#bar").setAttribute("value", String(now.played));
    $("#table").hidden = !now.score;
    $("#verdict").textContent = now.last ? VERDICTS[now.last.outcome] : "Choose your move";
    $("#stake").textContent = now.stake ? `The next round is worth ${now.stake} points.` : "";
    showSide("you", now, "win");
    showSide("computer", now, "loss");
    const result = now.last ? `${VERDICTS[now.last.outcome]}: ${now.last.you} against ${now.last.computer}. ${score(now)}` : "";
    $("#spoken").textContent = `${result} ${$("#round").textContent}. ${$("#stake").textContent}`;
    if (first) {
      reveal("game");
      $("#game").focus();
    }
    offerAnother(first && now.played > 0);
    ready = performance.now();
  }

  /**
   * @param {"you" | "computer"} side
   * @param {State} now
   * @param {string} winning the outcome in which this side has won
   */
  function showSide(side, now, winning) {
    $(`#${side} .points`).textContent = now.score?.[side] ?? "";
    $(`#${side} .move`).textContent = now.last?.[side] ?? "";
    if (now.last) $(`#${side} use`).setAttribute("href", `#icon-${now.last[side]}`);
    $(`#${side}`).classList.toggle("won", now.last?.outcome === winning);
  }

  /** @param {State} now */
  function score(now) {
    return now.score ? `You ${now.score.you}, computer ${now.score.computer}.` : "";
  }

  /** @param {boolean} offered */
  function offerAnother(offered) {
    document.querySelector("#another")?.toggleAttribute("hidden", !offered);
  }

  /** @param {State} now */
  async function finish(now) {
    reveal("end");
    $("#spoken").textContent = "";
    $("#final").textContent = `Every round is saved. ${score(now)}`;
    $("#completion").hidden = !now.code;
    $("#code").textContent = now.code ?? "";
    $("#thanks").focus();
    if (now.report) {
      const { status, body } = await ask("report");
      if (status === 200) showReport(body);
    }
    setTimeout(offerAnother, 1500, true); // not under a finger that is still tapping
  }

  /** @param {{paragraphs: string[], leads?: number[]}} report */
  function showReport({ paragraphs, leads }) {
    $("#findings").replaceChildren(...paragraphs.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
    $("#report").hidden = false;
    if (!leads) return;
    const yours = leads.reduce((most, lead) => Math.max(most, lead), 0);
    const its = leads.reduce((most, lead) => Math.max(most, -lead), 0);
    const y = (/** @type {number} */ lead) => (20 + (120 * (yours - lead)) / (yours + its || 1)).toFixed(1);
    $("#level").setAttribute("d", `M0 ${y(0)}H340`);
    $("#lead").setAttribute("d", `M0 ${y(0)}${leads.map((lead, i) => `L${((340 * (i + 1)) / leads.length).toFixed(1)} ${y(lead)}`).join("")}`);
    $("#top").textContent = `Your largest lead: ${Number(yours.toFixed(2))}`;
    $("#bottom").textContent = `The computer’s largest lead: ${Number(its.toFixed(2))}`;
    $("#length").textContent = `round ${leads.length}`;
    $("#figure").hidden = false;
  }

  $("#begin").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    lastClick = event.timeStamp; // the second half of a double click would land on a move
    saved = load() ?? saved; // another tab may have started meanwhile
    store(saved);
    const { status, body } = await ask("start", { participant, consent: document.querySelector("#consent:checked") !== null });
    sending = false;
    if (status === 200) show(body);
    else warn(body.error);
  });

  $("#moves").addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (!button || (event.detail > 1 && event.timeStamp - lastClick < DOUBLE_CLICK_MS)) return;
    lastClick = event.timeStamp;
    press(button.id, event.timeStamp);
  });

  document.addEventListener("keydown", (event) => {
    const move = KEYS[event.key.toLowerCase()];
    if ($("#game").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    if (move || (event.repeat && event.key === "Enter")) event.preventDefault(); // a held key is one press
    if (move && !event.repeat) press(move, event.timeStamp);
  });

  document.querySelector("#another")?.addEventListener("click", () => {
    if (state && state.played < state.rounds && !confirm("Leave this game? It is saved, but it cannot be continued.")) return;
    store(null);
    location.reload();
  });

  async function resume() {
    const answer = saved.token === ticket ? undefined : await ask("state");
    if (answer?.status === 200) {
      show(answer.body);
      await send();
    } else {
      saved.unsent = [];
      reveal("welcome");
    }
  }

  void resume();
})();
