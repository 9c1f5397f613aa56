// What a run measured: the timeline, the utilization plot, the critical path, and the tables.
// In the drawings, x counts slices of time.

const LANE = 24, PLOT = 56;
const STATE_NAMES = {
  running: "running", queued: "waiting for a CPU", lock: "lock", condition: "condition", barrier: "barrier",
  join: "join", message: "message", device: "device", spin: "spinning", sleep: "sleep or I/O",
};
const COLUMN_NAMES = {
  run_s: "running", queued_s: "waiting for a CPU", wait_s: "waiting", idle_s: "idle", tid: "thread",
  seconds: "time", spin_s: "spinning", critical_s: "on critical path", file: "place",
};

const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const drawing = (height, label, ...children) => svg("svg", {
  viewBox: `0 0 ${data.timeline.busy.length} ${height}`, height, preserveAspectRatio: "none",
  "shape-rendering": "crispEdges", role: "img", "aria-label": label,
}, children);

const threadName = thread => (data.timeline.ranks > 1 ? `rank ${thread.rank}: ` : "") +
  (thread.count > 1 ? `${thread.name} × ${thread.count}` : `${thread.name} ${thread.tid}`);

function runInWords() {
  const ending = !run.complete ? " It was cut short." : run.exit_status ? ` It exited with ${run.exit_status}.` : "";
  return `The run took ${duration(run.wall_s)} and kept ${data.timeline.cores_used.toFixed(1)} of ` +
    `${counted(run.cpus, "CPU")} at work.${ending}`;
}

// A thread's states are stacked within each slice, with running at the bottom.
function lane(thread, row) {
  const height = LANE - 4, filled = data.timeline.busy.map(() => 0);
  return Object.entries(thread.states).map(([state, percentages]) => {
    const bars = percentages.map((share, x) => {
      const bottom = row * LANE + 2 + height * (1 - filled[x] / 100);
      filled[x] += share;
      return share ? `M${x} ${bottom}h1v${-height * share / 100}h-1z` : "";
    });
    const seconds = percentages.reduce((sum, share) => sum + share) / 100 * data.timeline.slice_s;
    return svg("path", {d: bars.join(""), style: `fill: var(--${state})`},
      svg("title", {}, `${threadName(thread)}: ${STATE_NAMES[state] ?? state}, ${duration(seconds)}`));
  });
}

function showTimeline({threads, path}) {
  const d = path.map((row, x) => row < 0 ? "" : `${path[x - 1] >= 0 ? "L" : "M"}${x} ${(row + 0.5) * LANE}h1`).join("");
  setChildren(byId("timeline"),
    html("div", {class: "labels", style: `line-height: ${LANE}px`}, threads.map(thread => html("div", {}, threadName(thread)))),
    drawing(threads.length * LANE, "The state of each thread over time. The table of threads gives the totals.",
      threads.map(lane), svg("path", {class: "halo", d}), svg("path", {class: "critical", d})));
  const seen = Object.keys(STATE_NAMES).filter(state => threads.some(thread => thread.states[state]));
  setChildren(byId("states"),
    seen.map(state => html("li", {}, html("i", {style: `background: var(--${state})`}), STATE_NAMES[state])),
    html("li", {title: "Traced through the timeline's slices; the table has the measured times"},
      html("i", {class: "path"}), "critical path"));
}

function showUtilization({busy, slice_s}) {
  const most = Math.max(run.cpus, ...busy), y = cores => PLOT - (PLOT - 2) * cores / most;
  setChildren(byId("utilization"),
    html("div", {}, "cores at work", html("div", {class: "quiet"}, `dashed: ${counted(run.cpus, "CPU")}`)),
    html("div", {},
      drawing(PLOT, `Cores at work over time. ${runInWords()}`,
        svg("path", {d: `M0 ${PLOT}${busy.map(cores => `V${y(cores)}h1`).join("")}V${PLOT}z`,
                     style: "fill: var(--running); opacity: .55"}),
        svg("path", {class: "limit", d: `M0 ${y(run.cpus)}H${busy.length}`})),
      html("div", {class: "axis"},
        [0, 1, 2, 3, 4].map(quarter => html("span", {}, duration(quarter / 4 * busy.length * slice_s))))));
}

function showPathInWords({length_s, segments}) {
  if (!(length_s > 0))
    return;
  const places = new Map();
  for (const segment of segments) {
    const key = JSON.stringify([segment.function, segment.file, segment.line]);
    places.set(key, {...segment, seconds: segment.seconds + (places.get(key)?.seconds ?? 0)});
  }
  const longest = [...places.values()].sort((a, b) => b.seconds - a.seconds)
    .filter((place, index) => index === 0 || (index < 3 && place.seconds >= 0.02 * length_s));
  const threads = data.timeline.threads.filter(thread => thread.critical_s > 0);
  setChildren(byId("path-words"), html("strong", {}, "The critical path"),
    `, the chain of work that the run had to wait for, is ${duration(length_s)} long and `,
    threads.length === 1 ? `stays on ${threadName(threads[0])}` : `passes through ${counted(threads.length, "thread")}`,
    longest.map((place, index) => [
      index === 0 ? ". It spends " : index === longest.length - 1 ? " and " : ", ",
      `${Math.round(100 * place.seconds / length_s)}% in `, html("code", {}, place.function),
      place.file && [" (", placeLink(place), ")"]]), ".");
}

function cell(row, key) {
  const value = row[key];
  if (key === "file")
    return html("td", {}, placeLink(row));
  if (typeof value !== "number")
    return html("td", {}, value === true ? "yes" : value);
  const isTime = key.endsWith("_s") || key === "seconds";
  return html("td", {class: "number"}, isTime ? duration(value) : ["tid", "pid"].includes(key) ? value : value.toLocaleString("en"));
}

// Every list of rows in the JSON report's "run" becomes a table.
function table(name, rows) {
  if (!Array.isArray(rows) || rows.length === 0 || typeof rows[0] !== "object")
    return null;
  const usual = {rank: 0, count: 1, pid: rows[0].pid};
  const saysNothing = key => key in usual && rows.every(row => row[key] === usual[key]);
  const keys = [...new Set(rows.flatMap(Object.keys))]
    .filter(key => !["line", "column"].includes(key) && !saysNothing(key))
    .filter(key => rows.every(row => !(row[key] instanceof Object)));
  const heading = key => html("th", {scope: "col", class: rows.some(row => typeof row[key] === "number") ? "number" : ""},
    COLUMN_NAMES[key] ?? key.replace(/_s$/, "").replaceAll("_", " "));
  const title = name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
  return html("section", {id: `table-${name}`}, html("h2", {}, title),
    html("div", {class: "scroll", tabindex: 0, role: "region", "aria-label": title},
      html("table", {}, html("thead", {}, html("tr", {}, keys.map(heading))),
        html("tbody", {}, rows.map(row => html("tr", {}, keys.map(key => cell(row, key))))))));
}

// Senders are rows and receivers columns. With many ranks, a cell sums a block of them.
function trafficMatrix(flows = []) {
  if (flows.length === 0)
    return null;
  const ranks = data.timeline.ranks, block = Math.ceil(ranks / 64), size = Math.ceil(ranks / block);
  const cells = new Map();
  for (const {from, to, bytes} of flows) {
    const at = Math.floor(from / block) * size + Math.floor(to / block);
    cells.set(at, (cells.get(at) ?? 0) + bytes);
  }
  const most = Math.max(1, ...cells.values()), side = Math.min(40 * size, 448);
  const name = index => block === 1 ? `rank ${index}` : `ranks ${index * block}–${Math.min(ranks, (index + 1) * block) - 1}`;
  const squares = [...cells].map(([at, bytes]) => svg("rect", {
    x: at % size, y: Math.floor(at / size), width: 1, height: 1,
    style: `fill: var(--message); opacity: ${0.15 + 0.85 * bytes / most}`,
  }, svg("title", {}, `${name(Math.floor(at / size))} to ${name(at % size)}: ${bytes.toLocaleString("en")} bytes`)));
  return html("section", {id: "matrix"}, html("h2", {}, "Traffic matrix"),
    html("p", {class: "quiet"}, `Bytes from the rank of each row to the rank of each column, 0 to ${ranks - 1} from the top left.`),
    svg("svg", {
      viewBox: `0 0 ${size} ${size}`, "shape-rendering": "crispEdges", role: "img",
      style: `width: ${side}px; height: ${side}px; border: 1px solid`,
      "aria-label": "Bytes between each pair of ranks. The table of traffic gives the figures.",
    }, squares));
}

function showRun() {
  setChildren(byId("subject"), data.timeline.command);
  document.title = `paradvise: ${printable(data.timeline.command)}`;
  showTimeline(data.timeline);
  showUtilization(data.timeline);
  showPathInWords(run.critical_path);
  setChildren(byId("tables"), table("critical_path", run.critical_path.segments), trafficMatrix(run.traffic),
    Object.entries(run).map(([name, rows]) => table(name, rows)));
}
