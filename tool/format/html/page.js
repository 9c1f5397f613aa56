// The data, the helpers that every part of the page uses, and the page's start.

const data = JSON.parse(document.getElementById("data").textContent);
const run = data.summary.run;
const byId = id => document.getElementById(id);

// Control characters, and those that reorder text, are shown as symbols.
const printable = text => String(text)
  .replace(/[\0-\x08\x0a-\x1f]/g, c => String.fromCharCode(0x2400 + c.charCodeAt(0)))
  .replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");

// Children may be nodes, text, lists of those, or null or false for nothing.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    node.setAttribute(name, value);
  for (const child of children.flat(Infinity))
    if (child instanceof Node)
      node.append(child);
    else if (child !== null && child !== false && child !== undefined)
      node.append(printable(child));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

function setChildren(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

const percent = share => `${(100 * share).toFixed(1)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds) {
  const size = Math.abs(seconds);
  if (size === 0 || size >= 1)
    return `${+seconds.toFixed(2)} s`;
  return size >= 1e-3 ? `${+(1e3 * seconds).toPrecision(3)} ms` : `${+(1e6 * seconds).toPrecision(3)} µs`;
}

function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)"), root = document.documentElement;
  const choose = dark => root.dataset.theme = dark ? "dark" : "light";
  choose(system.matches);
  system.onchange = () => choose(system.matches);
  byId("theme").onclick = () => choose(root.dataset.theme !== "dark");
}

// "#line-FILE-LINE" and "#finding-RANK" make every place a link that can be shared.
function follow(hash) {
  const [kind, first, second] = hash.slice(1).split("-");
  if (kind === "line")
    goToLine(+first, +second);
  else if (kind === "finding")
    goToFinding(+first);
}

function showPage() {
  startTheme();
  for (const part of document.querySelectorAll(".needs-run"))
    part.hidden = !run;
  setChildren(byId("totals"), run && `${runInWords()} `,
    (!run || data.files.some(file => file.loops.length)) && `${data.reference.totals}.`);
  setChildren(byId("caveats"), (data.timeline?.notes ?? []).map(note => html("li", {}, note)),
    data.files.filter(file => file.problem).slice(0, 10)
      .map(file => html("li", {class: "problem"}, `${file.name} ${file.problem}`)));
  showSource();
  showAdvice();
  if (run)
    showRun();

  onhashchange = () => follow(location.hash);
  document.addEventListener("click", event => {
    if (event.target.closest("a")?.hash === location.hash)
      follow(location.hash);
  });
  follow(location.hash);
}
