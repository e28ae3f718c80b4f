"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 200;
const isRed = (test) => ["fail", "error", "crashed"].includes(test.status);
const hasMark = (mark) => (test) => test.marks?.includes(mark);
const FILTERS = {
  All: () => true,
  Failed: isRed,
  Passed: (test) => test.status === "pass",
  Skipped: (test) => ["skip", "pending"].includes(test.status),
};
const MARK_FILTERS = { Risky: hasMark("risky"), Leaky: hasMark("leaky"), Flaky: hasMark("flaky") };

const find = (selector) => document.querySelector(selector);

// Children that are strings become text nodes, so nothing from a test is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function block(className, lines) {
  const node = element("pre", className);
  for (const line of lines) node.append(line);
  return node;
}

function reveal(selector, ...children) {
  const section = find(selector);
  section.hidden = false;
  section.append(...children);
}

function time(us) {
  if (us < 1e3) return `${us} µs`;
  return us < 1e6 ? `${(us / 1e3).toFixed(2)} ms` : `${(us / 1e6).toFixed(2)} s`;
}

// Rounded down, so that only everything is 100%.
const percent = (part, whole) => `${whole ? Math.floor((100 * part) / whole) : 100}%`;
const fullName = (test) => (test.suite.startsWith("res://") ? `${test.suite}::${test.name}` : `${test.suite}.${test.name}`);
const row = (label, value) => element("div", "row", element("span", "", label), element("span", "number dim", value));

function diffLine({ sign, pieces }) {
  const shown = pieces.map(([differs, text]) => (differs ? element("b", "", text) : text));
  return element("div", { "-": "expected", "+": "actual" }[sign] ?? "dim", `${sign} `, ...shown);
}

function attachmentLink({ name, media_type, path }) {
  const url = encodeURI(path.replaceAll("\\", "/")).replace(/[#?]/g, encodeURIComponent);
  // The prefix also keeps a path such as "javascript:…" from being taken for a scheme.
  const href = /^(\/|\w:)/.test(url) ? `file:///${url.replace(/^\//, "")}` : `./${url}`;
  return element("div", "", Object.assign(element("a", "", name), { href, title: media_type }));
}

function picture({ name, data }) {
  return Object.assign(element("img", "picture"), { src: `data:image/png;base64,${data}`, alt: name });
}

function figure(attachment) {
  const shown = element("figure", "", picture(attachment), element("figcaption", "", attachmentLink(attachment)));
  shown.firstChild.title = "Click to zoom";
  shown.firstChild.onclick = () => shown.classList.toggle("zoomed");
  return shown;
}

// The actual picture lies on the expected one, and is uncovered from the right. Both keep one scale.
function slider(expected, actual) {
  const [below, above] = [picture(expected), picture(actual)];
  const cover = element("div", "cover", above);
  const handle = Object.assign(element("input", ""), { type: "range", step: 0.1, ariaLabel: "Expected or actual" });
  const labels = element("div", "row dim", element("span", "", "◂ expected"), element("span", "", "actual ▸"));
  const stage = element("div", "stage", below, cover, element("div", "divider"));
  const whole = element("div", "slider", stage, handle, labels);
  below.onload = above.onload = () => {
    const width = Math.max(below.naturalWidth, above.naturalWidth);
    const height = Math.max(below.naturalHeight, above.naturalHeight);
    for (const each of [below, above]) each.style.width = `${(100 * each.naturalWidth) / width}%`;
    stage.style.aspectRatio = `${width} / ${height}`;
    whole.style.maxWidth = `min(${Math.max(width, 320)}px, ${(70 * width) / height}vh)`;
  };
  handle.oninput = () => whole.style.setProperty("--split", `${handle.value}%`);
  handle.oninput();
  return whole;
}

// The pictures of one screenshot are NAME.expected.png, NAME.actual.png and NAME.difference.png.
function gallery(attachments) {
  const sets = new Map();
  for (const attachment of attachments) {
    const stem = attachment.path.replace(/\.(expected|actual|difference)\.png$/, "");
    sets.set(stem, [...(sets.get(stem) ?? []), attachment]);
  }
  return [...sets.values()].flatMap((set) => {
    if (!set.every((attachment) => attachment.data)) return set.map(attachmentLink);
    const [expected, actual] = ["expected", "actual"].map((role) => set.find(({ path }) => path.endsWith(`.${role}.png`)));
    return [element("div", "pictures", ...set.map(figure)), ...(expected && actual ? [slider(expected, actual)] : [])];
  });
}

function details(test) {
  const parts = (test.notes ?? []).map((note) => element("div", "dim", note));
  const add = (caption, node) => parts.push(element("div", "dim", caption), node);
  for (const failure of test.failures ?? []) {
    add(failure.place, block("", [[failure.message, ...failure.stack].join("\n  ")]));
    if (failure.diff.length) add("Diff: − expected, + actual", block("", failure.diff.map(diffLine)));
  }
  if (test.output) add("Output", block("", [test.output]));
  if (test.attachments) add("Attachments", element("div", "", ...gallery(test.attachments)));
  if (test.rerun) add("Rerun", block("rerun", [test.rerun]));
  return parts;
}

function testRows(test) {
  const marks = (test.marks ?? []).filter((mark) => mark !== test.status).map((mark) => element("span", "mark", mark));
  const name = test.place.startsWith(test.suite) ? test.name : fullName(test);
  const cells = [
    element("td", test.status, test.status),
    element("td", "", name, ...marks),
    element("td", "dim", test.place),
    element("td", "number dim", time(test.us)),
  ];
  const detail = Object.assign(element("td", "", ...details(test)), { colSpan: 4 });
  return [element("tr", "test", ...cells), ...(detail.firstChild ? [element("tr", "detail", detail)] : [])];
}

function showTests() {
  const rank = (test) => (isRed(test) ? 0 : test.marks || test.status !== "pass" ? 1 : 2);
  const tests = data.tests.toSorted((a, b) => rank(a) - rank(b) || a.suite.localeCompare(b.suite));
  const searchText = (test) =>
    [fullName(test), test.place, test.notes, test.failures?.map((failure) => failure.message)].join("\n").toLowerCase();
  let [filter, matches, shown] = [FILTERS.All, tests, 0];

  function showMore() {
    find("#tests").append(...matches.slice(shown, shown + PAGE_SIZE).flatMap(testRows));
    shown = Math.min(matches.length, shown + PAGE_SIZE);
    find("#shown").textContent = matches.length ? `Showing ${shown} of ${matches.length}` : "No test matches";
    find("#more").hidden = shown === matches.length;
  }

  function update() {
    const query = find("#search").value.trim().toLowerCase();
    matches = tests.filter((test) => filter(test) && (!query || (test.text ??= searchText(test)).includes(query)));
    shown = 0;
    find("#tests").replaceChildren();
    showMore();
  }

  for (const [name, holds] of Object.entries({ ...FILTERS, ...MARK_FILTERS })) {
    const count = tests.filter(holds).length;
    if (count === 0 && name in MARK_FILTERS) continue;
    const button = element("button", "", `${name} ${count}`);
    button.ariaPressed = holds === filter;
    button.onclick = () => {
      for (const other of find("#filters").children) other.ariaPressed = other === button;
      filter = holds;
      update();
    };
    find("#filters").append(button);
  }
  find("#search").oninput = update;
  find("#more").onclick = showMore;
  update();
}

function showMessages() {
  const line = ({ level, text }) => element("div", level, level === "note" ? text : `${level}: ${text}`);
  const notesLast = (a, b) => (a.level === "note") - (b.level === "note");
  if (data.messages.length) reveal("#messages", block("", data.messages.toSorted(notesLast).map(line)));
}

function showTimeline() {
  const LANE = 18;
  const tests = data.tests.filter((test) => test.start > 0).sort((a, b) => isRed(a) - isRed(b));
  if (!tests.length) return;
  reveal("#timeline");
  const workers = [...new Set(tests.map((test) => test.worker))].sort((a, b) => a - b);
  const end = tests.reduce((latest, test) => Math.max(latest, test.start + test.us), 0);
  const [canvas, caption] = [find("canvas"), find("#timeline p")];
  const span = (test) => [(test.start / end) * (canvas.clientWidth - 2), Math.max(2, (test.us / end) * canvas.clientWidth)];

  function draw() {
    canvas.style.height = `${workers.length * LANE}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    const [line, fail, accent] = ["--line", "--fail", "--accent"].map((name) => getComputedStyle(canvas).getPropertyValue(name));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = line;
    workers.forEach((_, lane) => pen.fillRect(0, lane * LANE, canvas.clientWidth, LANE - 4));
    for (const test of tests) {
      const [left, width] = span(test);
      pen.fillStyle = isRed(test) ? fail : accent;
      pen.fillRect(left, workers.indexOf(test.worker) * LANE, Math.max(2, width - 1), LANE - 4);
    }
  }

  function describe(event) {
    const worker = event && workers[Math.floor(event.offsetY / LANE)];
    const isUnderPointer = ([left, width]) => event.offsetX >= left && event.offsetX <= left + width;
    const test = tests.findLast((test) => test.worker === worker && isUnderPointer(span(test)));
    caption.textContent = test ? `${fullName(test)}: ${time(test.us)}` : `One lane per worker, from 0 to ${time(end)}`;
  }

  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;
  canvas.onmousemove = describe;
  canvas.onmouseleave = () => describe(null);
  describe(null);
}

function showSlowest() {
  const suites = new Map();
  for (const test of data.tests) suites.set(test.suite, (suites.get(test.suite) ?? 0) + test.us);
  const slowest = [...suites].sort((a, b) => b[1] - a[1]).slice(0, 10);
  for (const [suite, us] of slowest) {
    const bar = element("div", "bar");
    bar.style.width = percent(us, slowest[0][1]);
    reveal("#slowest", row(suite, time(us)), bar);
  }
}

function showHistory() {
  const MOST_FLAKY = 50;
  for (const run of data.history.trend) {
    const rate = percent(run.passed, run.passed + run.failed);
    const passed = element("div", "");
    passed.style.height = rate;
    const column = element("div", "", element("div", "column", passed), rate);
    const when = new Date(run.timestamp * 1000).toLocaleString();
    column.title = `${when} ${run.git_sha ?? ""}\n${run.passed} passed, ${run.failed} failed`;
    reveal("#trend");
    find("#trend .columns").append(column);
  }
  for (const test of data.history.flaky.slice(0, MOST_FLAKY)) {
    const runs = test.passes.map((passed) => element("span", passed ? "pass" : "fail", passed ? "✓" : "✗"));
    reveal("#flaky", row(fullName(test), test.flips === 1 ? "1 flip" : `${test.flips} flips`), element("div", "", ...runs));
  }
  const excess = data.history.flaky.length - MOST_FLAKY;
  if (excess > 0) reveal("#flaky", element("p", "dim", `and ${excess} more`));
}

function annotatedSource(file) {
  const line = (text, index) => {
    const hits = file.hits[index + 1];
    const gutter = `${String(index + 1).padStart(5)} ${(hits === undefined ? "" : `${hits}×`).padStart(8)}  `;
    const ways = file.branches[index + 1] ?? [];
    const isUncalled = file.functions[index + 1]?.calls === 0;
    let state = hits === undefined ? "" : hits ? "hit" : "missed";
    let remark = "";
    if (isUncalled) [state, remark] = ["missed", "never called"];
    if (ways.some(Boolean)) remark = `branches: ${ways.map((count) => `${count}×`).join(" ")}`;
    if (ways.some(Boolean) && !ways.every(Boolean)) state = "partial";
    return element("div", state, element("span", "dim", gutter), text, remark && element("span", "remark", remark));
  };
  return block("", file.source.trimEnd().split(/\r?\n/).map(line));
}

function showCoverage() {
  const measures = {
    lines: (file) => Object.values(file.hits),
    branches: (file) => Object.values(file.branches).flat(),
    functions: (file) => Object.values(file.functions).map((entry) => entry.calls),
  };
  const describe = (files) => {
    const rates = Object.entries(measures).map(([noun, countsOf]) => {
      const counts = files.flatMap(countsOf);
      const hit = counts.filter(Boolean).length;
      return counts.length && `${percent(hit, counts.length)} (${hit} of ${counts.length} ${noun})`;
    });
    return rates.filter(Boolean).join(", ");
  };
  for (const file of data.coverage) {
    const rate = element("span", "dim", describe([file]));
    const entry = element("details", "", element("summary", "", `${file.path} `, rate));
    entry.addEventListener("toggle", () => entry.append(annotatedSource(file)), { once: true });
    reveal("#coverage", entry);
  }
  find("#coverage h2").append(` ${describe(data.coverage)}`);
}

showTests();
showMessages();
showTimeline();
showSlowest();
showHistory();
showCoverage();
