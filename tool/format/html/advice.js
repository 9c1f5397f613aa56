// The ranked findings and their filters. Findings are drawn a batch at a time, and each one's
// evidence when it is opened, so that a very large report stays quick.

const BATCH = 100;
const FILTERS = ["rule", "file", "status"];
const SLOT_COLOURS = ["message", "barrier", "running", "spin", "device", "queued", "lock", "condition"];
let matching = [];

function cacheLinePicture({bytes, object, slots}) {
  const start = slots.length ? Math.floor(slots[0].offset / bytes) * bytes : 0;
  const inside = slots.filter(slot => slot.offset >= start && slot.offset < start + bytes);
  const colour = index => `background: var(--${SLOT_COLOURS[index % SLOT_COLOURS.length]})`;
  const extent = slot => `left: ${percent((slot.offset - start) / bytes)}; ` +
    `width: ${percent(Math.min(slot.size, start + bytes - slot.offset) / bytes)}`;
  return html("figure", {},
    html("figcaption", {}, `One cache line of ${bytes} bytes`, object && `, in ${object}`),
    html("div", {class: "cache-line", "aria-hidden": true},
      inside.map((slot, index) => html("span", {style: `${extent(slot)}; ${colour(index)}`, title: slot.label}))),
    html("div", {class: "axis"}, [0, 1, 2].map(half => html("span", {}, start + half * bytes / 2))),
    html("div", {class: "key"}, inside.map((slot, index) => html("span", {},
      html("i", {style: colour(index)}), `${slot.label} (bytes ${slot.offset}–${slot.offset + slot.size - 1})`))));
}

// Rule pages use headings, paragraphs, lists, code spans and fenced code.
function rulePage(markdown) {
  const inline = text => text.replaceAll("\n", " ").split("`").map((part, i) => i % 2 ? html("code", {}, part) : part);
  const verbatim = text => Object.assign(html("pre", {}), {textContent: text});
  const block = text => {
    if (text.startsWith("#"))
      return text.startsWith("##") && html("h3", {}, text.replace(/^#+ /, ""));
    if (text.startsWith("- "))
      return html("ul", {}, text.split(/^- /m).slice(1).map(item => html("li", {}, inline(item))));
    return /^(\|| {4})/.test(text) ? verbatim(text) : html("p", {}, inline(text));
  };
  return markdown.split(/^```.*\n/m).map((part, i) => i % 2 ? verbatim(part)
    : part.replace(/^#.*$/gm, "\n$&\n").split(/\n{2,}/).map(text => text.replace(/^\n/, ""))
      .filter(text => text.trim()).map(block));
}

function evidence(finding) {
  const elsewhere = note => note.file !== finding.file || note.line !== finding.line;
  const unstated = finding.assumes.filter(text => !finding.notes.some(note => note.message.includes(text)));
  const page = data.reference.pages[finding.rule];
  return html("div", {class: "body"},
    placeLink(finding), finding.function && [" in ", html("code", {}, finding.function)],
    html("ul", {},
      finding.notes.map(note => html("li", {}, elsewhere(note) && [placeLink(note), " "], note.message)),
      unstated.map(text => html("li", {}, `this assumes that ${text}`))),
    finding.cache_line && cacheLinePicture(finding.cache_line),
    page && html("details", {}, html("summary", {class: "quiet"}, `About ${finding.rule}`), rulePage(page)));
}

function findingItem(finding) {
  const badge = (kind, text) => [" ", html("span", {class: `badge ${kind}`}, text)];
  const details = html("details", {class: "finding", "data-rank": finding.rank},
    html("summary", {},
      `${finding.rank}. `, html("span", {class: "rule"}, finding.rule), " ",
      finding.file && html("span", {class: "place quiet"}, `${finding.file}:${finding.line}`),
      finding.defect && badge("defect", "defect"),
      finding.status !== "static" && badge(finding.status, finding.status),
      finding.gain_at_most
        ? badge("gain", `${finding.gain.toFixed(2)}× to ${finding.gain_at_most.toFixed(2)}× faster`)
        : finding.gain >= 1.005 && badge("gain", `${finding.gain.toFixed(2)}× faster`),
      html("span", {class: "message"}, finding.message)));
  details.ontoggle = () => {
    if (details.children.length === 1)
      details.append(evidence(finding));
    if (details.open && "source" in finding && !byId("code").contains(document.activeElement))
      revealLine(finding.source, finding.line);
  };
  return html("li", {}, details);
}

function showFindingsUpTo(count) {
  const list = byId("findings");
  fill(list, {}, matching.slice(list.children.length, count).map(findingItem));
  byId("more").hidden = list.children.length === matching.length;
}

function applyFilters() {
  const chosen = FILTERS.map(key => [key, byId(`filter-${key}`).value]).filter(([, value]) => value);
  matching = data.findings.filter(finding => chosen.every(([key, value]) => finding[key] === value));
  setChildren(byId("findings"));
  showFindingsUpTo(BATCH);
  setChildren(byId("count"), chosen.length > 0 && `${matching.length} of `, counted(data.findings.length, "finding"),
    data.summary.omitted > 0 && `; --all adds ${counted(data.summary.omitted, "minor one")}`);
}

function goToFinding(rank) {
  const finding = data.findings[rank - 1];
  if (!finding)
    return;
  if (!matching.includes(finding)) {
    byId("filters").reset();
    applyFilters();
  }
  showFindingsUpTo(matching.indexOf(finding) + 1);
  const details = document.querySelector(`.finding[data-rank="${rank}"]`);
  details.open = true;
  details.firstElementChild.focus();
}

function showAdvice() {
  for (const key of FILTERS) {
    const values = [...new Set(data.findings.map(finding => finding[key]))].filter(Boolean).sort();
    setChildren(byId(`filter-${key}`), html("option", {value: ""}, "all"),
      values.map(value => html("option", {value}, value)));
  }
  byId("filters").onchange = applyFilters;
  byId("more").onclick = () => showFindingsUpTo(byId("findings").children.length + BATCH);
  applyFilters();
  document.querySelector(".finding")?.setAttribute("open", "");
}
