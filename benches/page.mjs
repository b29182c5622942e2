// Measures the built site: the size of the first load, and the time from an edit in each lesson to its new chart.
// Run scripts/test once to install the browser tools, then: scripts/build && node benches/page.mjs
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { brotliCompressSync } from "node:zlib";

import { DIST, ROOT, launchWithProfile } from "../tests/browser/rig/browser.js";
import { serve } from "../tests/browser/rig/server.js";

const LESSONS = join(ROOT, "src/ui/lessons");
const TARGET_KB = 2000;
/** At each step. It is even, so that the last puts the scenario back. */
const EDITS = 6;
const COUNT = '.editors [data-place="node_groups[0].count"] input';

/** @param {number[]} times */
const summary = (times) => {
  const sorted = times.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, worst ${sorted.at(-1).toFixed(0)} ms`;
};

/** What the host sends on a first visit, to the page, its workers and its service worker. A file sent twice counts twice. */
async function firstLoad(context, site) {
  // As GitHub Pages does.
  site.headers = { "cache-control": "max-age=600" };
  const page = await context.newPage();
  await page.goto(site.url, { waitUntil: "commit" });
  const sinceStart = async (selector) => (await page.waitForFunction((selector) => document.querySelector(selector) && performance.now(), selector)).jsonValue();
  const [chartMs, fixMs] = [await sinceStart(".results[data-run=done]"), await sinceStart(".finding-fix button")];
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.close();
  const size = (files) => `${files.length} files, ${(files.reduce((sum, { body }) => sum + brotliCompressSync(body).length, 0) / 1000).toFixed(0)} KB after brotli`;
  const isOfImporter = ({ name }) => name.includes("/importer");
  console.log(`First load: ${size(site.sent.filter((file) => !isOfImporter(file)))}, against a target of ${TARGET_KB} KB`);
  console.log(`The importer, which the service worker fetches once the page runs: ${size(site.sent.filter(isOfImporter))}`);
  console.log(`On loopback: ${chartMs.toFixed(0)} ms until the charts, and ${fixMs.toFixed(0)} ms until the first fix`);
}

/**
 * In the page: types `text` in `input`, and gives the time until the frame after the new chart is drawn.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function timeEdit(input, text) {
  const results = document.querySelector(".results");
  return new Promise((resolve) => {
    const started = performance.now();
    const observer = new MutationObserver(() => {
      if (results.dataset.run !== "done") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
    });
    observer.observe(results, { attributeFilter: ["data-run"] });
    input.value = text;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

/** Plays the lesson, and at each step edits its scenario back and forth, by a node more or less. */
async function edits(context, site, file) {
  const [name, page, times] = [basename(file, ".json"), await context.newPage(), []];
  const button = (name) => page.locator(".lesson").getByRole("button", { name });
  await page.goto(`${site.url}#lesson.${name}`);
  await page.getByRole("tab", { name: "Nodes" }).click();
  for (const step of JSON.parse(readFileSync(join(LESSONS, file), "utf8")).lesson.steps) {
    if (step.predict) await page.locator(".choice").first().click();
    if (step.controls) await button("Show me").click();
    await button(/Next step|Finish/).waitFor();
    const count = Number(await page.locator(COUNT).inputValue());
    for (let edit = 1; edit <= EDITS; edit++) {
      await page.waitForTimeout(200);
      times.push(await page.locator(COUNT).evaluate(timeEdit, String(count + (edit % 2))));
    }
    await button(/Next step|Finish/).click();
  }
  console.log(`Edit to chart, ${name}: ${times.length} edits, ${summary(times)}`);
  await page.close();
}

const [site, context] = await Promise.all([serve(DIST), launchWithProfile({ width: 1440, height: 900 })]);
try {
  await firstLoad(context, site);
  for (const file of readdirSync(LESSONS).filter((file) => file.endsWith(".json"))) await edits(context, site, file);
} finally {
  await context.close();
}
