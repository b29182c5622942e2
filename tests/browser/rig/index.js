// What browser tests share. Each test gets a fresh profile, and fails on any console error, breach of
// the Content-Security-Policy, or request to another origin.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { DIST, ROOT, launch, link, unlink } from "./browser.js";
import { serve } from "./server.js";

export { DIST, ROOT, assert, link, unlink };

/** Options for `browserTest`. */
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

let browser;
after(async () => (await browser)?.close());

/**
 * A test whose body gets `{open, stranger, context, site, faults}`. `await open()` gives a new tab on the page, and
 * `await open(scenario)` or `await open("#v1...")` one on a link. `stranger` does the same in another profile.
 * A test that expects a fault takes it out of `faults`.
 * @param {string} name
 * @param {(rig: object) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export function browserTest(name, body, options = {}) {
  test(name, { timeout: 600_000 }, async (t) => {
    const site = await serve(DIST);
    const faults = [];
    t.after(site.close);
    const profile = async (options) => {
      const context = await (await (browser ??= launch())).newContext({
        viewport: { width: 1440, height: 900 },
        permissions: ["clipboard-read", "clipboard-write"],
        reducedMotion: "reduce",
        ...options,
      });
      t.after(() => context.close());
      context.setDefaultTimeout(PATIENCE_MS);
      watch(context, site, faults);
      return context;
    };
    const openIn = async (context, target = "") => {
      const page = await context.newPage();
      await page.goto(new URL(typeof target === "string" ? target : link(target), site.url).href);
      await page.locator(".app").waitFor();
      return page;
    };
    const context = await profile(options);
    const open = (target) => openIn(context, target);
    const stranger = async (target, options) => openIn(await profile(options), target);
    try {
      await body({ open, stranger, context, site, faults });
    } finally {
      faults.forEach((fault) => t.diagnostic(fault));
    }
    assert.deepEqual(faults, []);
  });
}

/** Collects what must never happen. Chromium reports a breach of the policy as a console error. */
function watch(context, site, faults) {
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(site.url).origin) faults.push(`requested ${request.url()}`);
  });
}

/**
 * Runs `check` until it stops throwing, and gives its result.
 * @template T
 * @param {() => T | Promise<T>} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The scenario in the page's address, which follows an edit within a moment: use it inside `eventually`. */
export async function scenarioOf(page) {
  return unlink(await page.evaluate(() => location.hash)).scenario;
}

/** A JSON file, by its path from the root of the checkout. */
export function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), "utf8"));
}

/** What the native command prints: the build that $HEADROOM names, or the checkout's own. */
export function headroom(...args) {
  const { HEADROOM } = process.env;
  const [command, ...first] = HEADROOM ? [HEADROOM] : ["cargo", "run", "--quiet", "--bin", "headroom", "--"];
  return execFileSync(command, [...first, ...args], { cwd: ROOT, encoding: "utf8", maxBuffer: Infinity });
}

/**
 * Drops files on the page.
 * @param {Record<string, string | Buffer>} files contents by name
 */
export async function drop(page, files) {
  const encoded = Object.entries(files).map(([name, contents]) => [name, Buffer.from(contents).toString("base64")]);
  await page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of encoded) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, encoded);
}

/** The name and text of the file that `act` saves. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** Fails if axe-core finds a violation in what the page shows, light or dark. */
export async function assertAccessible(page, what = "the page") {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const found = await page.evaluate(violations);
    assert.ok(found.length === 0, `${what}, ${colorScheme}:\n${found.join("\n")}`);
  }
}

/**
 * In the page: what axe finds. It takes a control that is scrolled half under the charts' own for a small one,
 * and a link that is scrolled out of a menu for a skip link, so these are judged again once they are scrolled into view.
 */
async function violations() {
  // Describing each element that passes would take axe a third of its time.
  const common = { preload: false, elementRef: true, resultTypes: ["violations"] };
  const run = async (within, options) => (await window.axe.run(within, { ...common, ...options })).violations;
  const isUnderBar = (element) => {
    const [box, bar] = [element, document.querySelector(".cursor-bar")].map((each) => each.getBoundingClientRect());
    return element.closest(".chart") && box.top < bar.bottom;
  };
  const found = [];
  const all = (await run(document, { rules: { "target-size": { enabled: true } } })).flatMap(({ id, nodes }) => nodes.map((node) => ({ id, ...node })));
  const scrolled = all.filter(({ id, element }) => (id === "target-size" && isUnderBar(element)) || (id === "skip-link" && element.closest(".menu-list")));
  for (const node of all) {
    if (scrolled.includes(node)) {
      node.element.scrollIntoView({ block: "center" });
      if ((await run(node.element, { runOnly: [node.id] })).length === 0) continue;
    }
    found.push(`${node.id}: ${node.html} ${node.failureSummary}`);
  }
  return found;
}
