// What browser tests share. Each test gets a fresh profile, and fails on any console error, breach of
// the Content-Security-Policy, or request to another origin.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import axe from "axe-core";

import { DIST, ROOT, launch, link, unlink } from "./browser.js";
import { serve } from "./server.js";

export { DIST, ROOT, assert, link, unlink };

/** Options for `browserTest`. */
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };

/**
 * Tall enough that nothing is scrolled half under a sticky bar, which axe would take for a small target.
 * @param {number} width
 */
export const tall = (width) => ({ viewport: { width, height: 2600 } });

const PATIENCE_MS = 60_000;

let browser;
after(async () => (await browser)?.close());

/**
 * A test whose body gets `{open, context, site, faults}`. `await open()` gives a new tab on the page, and
 * `await open(scenario)` or `await open("#v1...")` one on a link. A test that expects a fault takes it out of `faults`.
 * @param {string} name
 * @param {(rig: object) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export function browserTest(name, body, options = {}) {
  test(name, { timeout: 600_000 }, async (t) => {
    const site = await serve(DIST);
    const context = await (await (browser ??= launch())).newContext({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
      reducedMotion: "reduce",
      ...options,
    });
    t.after(() => context.close().then(site.close));
    context.setDefaultTimeout(PATIENCE_MS);
    const faults = watch(context, site);
    const open = async (target = "") => {
      const page = await context.newPage();
      await page.goto(new URL(typeof target === "string" ? target : link(target), site.url).href);
      await page.locator(".app").waitFor();
      return page;
    };
    try {
      await body({ open, context, site, faults });
    } finally {
      faults.forEach((fault) => t.diagnostic(fault));
    }
    assert.deepEqual(faults, []);
  });
}

/** Collects what must never happen. Chromium reports a breach of the policy as a console error. */
function watch(context, site) {
  const faults = [];
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(site.url).origin) faults.push(`requested ${request.url()}`);
  });
  return faults;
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
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const options = { preload: false, rules: { "target-size": { enabled: true } } };
    const { violations } = await page.evaluate((options) => window.axe.run(options), options);
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    assert.ok(found.length === 0, `${what}, ${colorScheme}:\n${found.join("\n")}`);
  }
}
