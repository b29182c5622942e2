// Measures the built site: the size of the first load, and the time from an edit in each lesson to its new chart.
// Run scripts/test once to install the browser tools, then: scripts/build && node benches/page.mjs
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { brotliCompressSync } from "node:zlib";

import { DIST, ROOT, launch, link } from "../tests/browser/rig/browser.js";
import { serve } from "../tests/browser/rig/server.js";

const LESSONS = join(ROOT, "src/ui/lessons");
const EDITS = 21;

/** @param {number[]} times */
const summary = (times) => {
  const sorted = times.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, worst ${sorted.at(-1).toFixed(0)} ms`;
};

/** Every file that a first visit fetches, by the page, its worker or its service worker. */
async function firstLoad(context, site) {
  const names = new Set();
  context.on("request", (request) => names.add(new URL(request.url()).pathname.split("/").at(-1) || "index.html"));
  const page = await context.newPage();
  await page.goto(site.url);
  await page.locator(".results[data-run=done]").waitFor();
  const drawnMs = await page.evaluate(() => performance.now());
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.close();
  const bytes = [...names.add("offline.js").add("icon.svg")].map((name) => brotliCompressSync(readFileSync(join(DIST, name))).length);
  const total = bytes.reduce((sum, size) => sum + size);
  console.log(`First load: ${bytes.length} files, ${(total / 1000).toFixed(0)} KB after brotli; first chart after ${drawnMs.toFixed(0)} ms on loopback`);
}

/**
 * In the page: types `text` in the lesson's control, and gives the time until the frame after the new chart is drawn.
 * @param {string} text
 */
function timeEdit(text) {
  const results = document.querySelector(".results");
  const input = document.querySelector(".lesson input");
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

/** Edits the lesson's scenario back and forth, by a node more or less. */
async function edits(context, site, file) {
  const scenario = JSON.parse(readFileSync(join(LESSONS, file), "utf8"));
  const lesson = { steps: [{ title: "Edit", controls: [{ setting: "node_groups[0].count" }] }] };
  const page = await context.newPage();
  await page.goto(site.url + link({ ...scenario, lesson }));
  await page.locator(".results[data-run=done]").waitFor();
  const times = [];
  for (let edit = 1; edit <= EDITS; edit++) {
    await page.waitForTimeout(200);
    times.push(await page.evaluate(timeEdit, String(scenario.node_groups[0].count + (edit % 2))));
  }
  console.log(`Edit to chart, ${basename(file, ".json")}: ${summary(times)}`);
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
