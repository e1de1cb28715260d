// What a user waits for on the session page, in the built app: from an action to the frame that shows its result.
// Usage: tsx bench/session.ts [small] [50MB] [20000] [CONFIG_DIR]. Of a folder, 50 MB of sessions are joined into one.
import { median, quantile } from "d3-array";
import { App } from "../e2e/support/app.ts";
import { writeFolder } from "./support/folders.ts";
import { joinedFolder } from "./support/given-folder.ts";
import { formatMegabytes, medianOf, printFigure, printHeading } from "./support/measure.ts";

const RUNS = 5;
const SHAPES = {
  small: { requests: 100, subagents: true },
  "50MB": { megabytes: 50, subagents: true },
  "20000": { requests: 20_000 },
};
const table = (name) => `table[aria-label="${name}"] tbody tr td + td`;
const TABS = {
  "": '.chart-steps[d^="M"]',
  context: table("Context by category"),
  cache: 'table[aria-label="Cache rebuilds"]',
  requests: `table[aria-label="Requests"] a[href*="transcript"]`,
  tools: table("Tool calls"),
  transcript: ".entry",
};

// As text, since tsx would add helpers to a function that the page doesn't have.
const IN_PAGE = `
  window.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
  window.painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.until = async (isDone) => {
    const start = performance.now();
    while (!isDone()) {
      if (performance.now() - start > 60000) throw new Error("Never shown: " + isDone);
      await new Promise((next) => setTimeout(next));
    }
    await painted();
    return performance.now() - start;
  };
`;

async function measureSession(name) {
  using folder = Object.hasOwn(SHAPES, name) ? writeFolder(SHAPES[name]) : joinedFolder(name, 50);
  const { id, totals } = folder.sessions[0];
  await using app = await App.open();
  const { page } = app;
  const run = (action, isDone) => page.evaluate(`${action}; until(() => ${isDone})`);
  const find = (selector) => `document.querySelector(${JSON.stringify(selector)})`;
  const go = (hash, selector) => run(`location.hash = "${hash}"`, find(selector));
  const show = (session, tab) => go(`#/session/${session}/${tab}`, TABS[tab]);
  /** That ends the session's worker, so the next visit reads the files again. */
  const leave = () => go("#/settings", "main input");
  const type = (label, text) =>
    `{ const field = ${find(`[aria-label="${label}"]`)}; field.value = ${JSON.stringify(text)};
       field.dispatchEvent(new Event("input", { bubbles: true }));
       field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true })); }`;

  await app.grant(folder.root);
  await page.evaluate(IN_PAGE);
  await leave();
  printHeading(
    `Session page: ${totals ? `${totals.requests} requests` : "joined sessions"}, ${formatMegabytes(folder.bytes)}`,
  );

  printFigure("First open, to the chart", await show(id, ""), "one run");
  printFigure("First open, to the tool calls", await show(id, "tools"), "one run; starts the worker");
  printFigure("Switch session, to the chart", await medianOf(RUNS, () => leave().then(() => show(id, ""))));
  printFigure(
    "Switch session, to the transcript",
    await medianOf(RUNS, () => leave().then(() => show(id, "transcript"))),
  );
  for (const tab of Object.keys(TABS).filter(Boolean))
    printFigure(`Tab: ${tab}`, await medianOf(RUNS, () => show(id, "").then(() => show(id, tab))));

  await leave().then(() => go(`#/session/${id}/charts`, ".mark"));
  const gestures = {
    cursor: `new PointerEvent("pointermove", { clientX: 200 + step * 5 })`,
    zoom: `new WheelEvent("wheel", { clientX: 400, ctrlKey: true, deltaY: step < 30 ? -4 : 4 })`,
  };
  for (const [gesture, event] of Object.entries(gestures)) {
    const gaps = await page.evaluate(`(async () => {
        const gaps = [];
        for (let step = 0, last = await new Promise(requestAnimationFrame); step < 60; step += 1) {
          ${find(".time-chart")}.dispatchEvent(${event});
          const time = await new Promise(requestAnimationFrame);
          gaps.push(time - last);
          last = time;
        }
        return gaps;
      })()`);
    printFigure(
      `Frame while all layers follow the ${gesture}`,
      median(gaps),
      `95% within ${quantile(gaps, 0.95).toFixed(0)} ms`,
    );
  }

  await show(id, "requests");
  const firstRow = `${find('table[aria-label="Requests"] tbody tr')}.textContent`;
  const sort = `window.before = ${firstRow}; [...document.querySelectorAll("th button")].find((each) => each.textContent === "Output").click()`;
  printFigure("Sort the requests", await medianOf(RUNS, () => run(sort, `${firstRow} !== before`)));

  await show(id, "transcript");
  const answered = `/of|found|No match/.test(${find('[role="search"]')}.textContent)`;
  const search = (words) => medianOf(RUNS, (at) => run(type("Search the transcript", words[at]), answered));
  printFigure("Search the transcript for a rare word", await search(["zebra", "yodel", "quartz", "walrus", "fjord"]));
  printFigure("Search the transcript for a common word", await search(["the", "and", "test", "file", "src"]));

  const changing = {
    context: "tfoot",
    cache: ".figures-nav",
    requests: "tbody tr",
    transcript: ".turn:last-child",
  };
  for (const [tab, selector] of folder.appendRequest ? Object.entries(changing) : []) {
    await leave().then(() => show(id, tab));
    const text = `${find(selector)}.textContent`;
    const append = async () => {
      await page.waitForTimeout(300);
      await page.evaluate(
        `void (window.shown = ((before) => until(() => ${text} !== before))(${text}).then(() => Date.now()))`,
      );
      folder.appendRequest();
      const writtenAt = Date.now();
      return (await page.evaluate("shown")) - writtenAt;
    };
    printFigure(`Appended request, to the ${tab}`, await medianOf(RUNS, append));
  }

  const longTasks = await page.evaluate("longTasks");
  const longest = longTasks.length > 0 ? `longest ${Math.max(...longTasks)} ms` : "";
  printFigure("Main-thread tasks over 50 ms in all of the above", String(longTasks.length), longest);
  if (app.problems.length > 0) throw new Error(app.problems.join("\n"));
}

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(SHAPES)) await measureSession(name);
