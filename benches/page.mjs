// Measures the built site: the size of the first load, and the time from an edit in each lesson to its new chart.
// Run scripts/test once to install the browser tools, then: scripts/build && node benches/page.mjs
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { brotliCompressSync } from "node:zlib";

import { DIST, ROOT, launch } from "../tests/browser/rig/browser.js";
import { serve } from "../tests/browser/rig/server.js";

const LESSONS = join(ROOT, "src/ui/lessons");
/** At each step. It is even, so that the last puts the scenario back. */
const EDITS = 6;
const COUNT = '.editors [data-place="node_groups[0].count"] input';

/** @param {number[]} times */
const summary = (times) => {
  const sorted = times.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, worst ${sorted.at(-1).toFixed(0)} ms`;
};

/** In the page: notes when the first chart is drawn, and when the queue's form and each finding's fix are there too. */
function noteMoments() {
  const moments = (globalThis.moments = {});
  new MutationObserver(() => {
    if (!document.querySelector(".results:is([data-run=charts], [data-run=done])")) return;
    moments.chartMs ??= Date.now();
    const fixes = [...document.querySelectorAll(".finding-fix")];
    const isWhole = document.querySelector(".setting.capacity") && fixes.length && fixes.every((fix) => fix.querySelector("button"));
    if (isWhole) moments.wholeMs ??= Date.now();
  }).observe(document, { subtree: true, childList: true, attributes: true });
}

/** In the page: the addresses of the files that the service worker has stored. */
async function storedFiles() {
  await navigator.serviceWorker.ready;
  const cache = await caches.open((await caches.keys()).find((name) => name.startsWith("headroom-site")));
  return (await cache.keys()).map((request) => request.url);
}

/** @param {Buffer[]} bodies */
function weigh(bodies) {
  const bytes = bodies.reduce((sum, body) => sum + brotliCompressSync(body).length, 0);
  return `${bodies.length} files, ${(bytes / 1000).toFixed(0)} KB after brotli`;
}

/** What the host sends on a first visit, to the page and its workers. A file that it sends twice counts twice. */
async function firstLoad(context, site) {
  // As GitHub Pages does.
  site.headers = { "cache-control": "max-age=600" };
  const page = await context.newPage();
  await page.addInitScript(noteMoments);
  // The last part is asked for as soon as the network is free. Held back, it shows that the first screen does without it.
  let letGo;
  const held = new Promise((resolve) => (letGo = resolve));
  site.beforeAnswer = (name) => !name.endsWith("split_later.wasm") || held;
  await page.goto(site.url);
  await page.waitForFunction(() => globalThis.moments.wholeMs);
  const sent = [...site.sent];
  letGo(true);
  const { chartMs, wholeMs } = await page.evaluate(() => globalThis.moments);
  const stored = await page.evaluate(storedFiles);
  await page.close();
  const until = (endMs) => {
    const bodies = sent.filter((file) => file.askedMs <= endMs).map((file) => file.body);
    return `${weigh(bodies)}; ${endMs - site.sent[0].askedMs} ms on loopback`;
  };
  console.log(`Until the first chart: ${until(chartMs)}`);
  console.log(`Until the first screen is whole: ${until(wholeMs)}`);
  console.log(`Stored for use offline: ${weigh(stored.map((url) => readFileSync(join(DIST, url.slice(site.url.length) || "index.html"))))}`);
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

const [site, browser] = await Promise.all([serve(DIST), launch()]);
try {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  await firstLoad(context, site);
  for (const file of readdirSync(LESSONS).filter((file) => file.endsWith(".json"))) await edits(context, site, file);
} finally {
  await browser.close();
}
