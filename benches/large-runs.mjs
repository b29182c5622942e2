// Runs the busy cluster in Chromium and natively: how much slower wasm is, and whether very large runs fit
// in a tab and leave the page responsive. Build the site first. It reads memory from /proc, so it needs Linux.
//
//   node benches/large-runs.mjs [NODESxSECONDS | FILE ...]
//
// $HEADROOM names a native release build; without it, one is made.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import { DIST, ROOT, launch } from "../tests/browser/rig/browser.js";
import { serve } from "../tests/browser/rig/server.js";

const SIZES = ["1000x600", "1000x6000", "1000x86400", "10000x3600"];
const PATIENCE_MS = 3_600_000;
/** A run that is shorter than this is repeated, and its best time counts. */
const SHORT_MS = 10_000;
const REPEATS = 5;
/** Between two edits. */
const PAUSE_MS = 1000;

/** @param {...string} args */
function cargo(...args) {
  execFileSync("cargo", ["--quiet", ...args], { cwd: ROOT, stdio: "inherit" });
}

/** @returns {string} */
function nativeCommand() {
  if (process.env.HEADROOM) return process.env.HEADROOM;
  cargo("build", "--release", "--bin", "headroom");
  return join(ROOT, "target/release/headroom");
}

/**
 * @param {string} size nodes and seconds, or a scenario file
 * @param {string} folder
 * @returns {string}
 */
function scenarioFile(size, folder) {
  const [, nodes, seconds] = size.match(/^(\d+)x(\d+)$/) ?? [];
  if (!nodes) return size;
  const file = join(folder, `${size}.json`);
  cargo("bench", "--bench", "busy", "--", "--write", file, "--nodes", nodes, "--seconds", seconds);
  return file;
}

/**
 * The whole process of `headroom run`, which like the worker reads the scenario, and runs and records it.
 * @param {string} command
 * @param {string} file
 * @returns {number}
 */
function nativeMs(command, file) {
  const began = performance.now();
  execFileSync(command, ["run", file], { stdio: "ignore" });
  return performance.now() - began;
}

/** In the page: notes when a scenario goes to the worker, when its run ends, and the longest task between. */
function instrument() {
  const send = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    if (message?.[1] === "simulate" && !message[2].startsWith('{"scenario":null')) {
      const run = (window.run = { began: performance.now(), longestTaskMs: 0, hadProgress: false });
      this.addEventListener("message", ({ data }) => {
        run.hadProgress ||= document.querySelector(".results progress").checkVisibility();
        if (data?.[0] === message[0] && data[1]?.startsWith('["Done",{')) run.ms ??= performance.now() - run.began;
      });
    }
    send.call(this, message);
  };
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries().filter((task) => task.startTime > window.run?.began)) {
      window.run.longestTaskMs = Math.max(window.run.longestTaskMs, task.duration);
    }
  }).observe({ type: "longtask" });
}

/**
 * Follows the most memory that a tab's process, with its workers, holds. Chromium resets the system's own peak
 * now and then, so that is read often.
 * @param {import("playwright-core").Browser} browser
 * @returns {Promise<() => number>} ends the watch, and gives megabytes
 */
async function watchMemory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const tabs = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => `/proc/${id}/status`);
  const peakKb = (status) => Number(readFileSync(status, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? 0);
  let mostKb = 0;
  const look = () => (mostKb = Math.max(mostKb, ...tabs.filter(existsSync).map(peakKb)));
  const timer = setInterval(look, 200).unref();
  return () => {
    clearInterval(timer);
    return look() / 1024;
  };
}

/**
 * Does something that starts a run, and waits until that has ended.
 * @param {import("playwright-core").Page} page
 * @param {() => Promise<unknown>} start
 * @returns {Promise<{ms: number, longestTaskMs: number, hadProgress: boolean}>}
 */
async function timeRun(page, start) {
  await page.evaluate(() => delete window.run);
  await start();
  const hasEnded = () => window.run && document.querySelector(".results").dataset.run !== "running";
  while (!(await page.evaluate(hasEnded))) await page.waitForTimeout(200);
  const measured = await page.evaluate(() => window.run);
  if (!measured.ms) throw new Error((await page.locator(".run-notes").allInnerTexts()).join("\n"));
  return measured;
}

/**
 * Opens the file in a fresh browser, which compiles the engine while it runs. A short run is then done again,
 * as after an edit.
 * @param {string} url
 * @param {string} file
 * @returns {Promise<{ms: number, againMs?: number, longestTaskMs: number, hadProgress: boolean, mb: number, run: string}>}
 */
async function inBrowser(url, file) {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(instrument);
    await page.goto(url);
    await page.locator(".results[data-run=done]").waitFor();
    const peakMb = await watchMemory(browser);
    const first = await timeRun(page, () => page.locator("input[type=file]").first().setInputFiles(file));
    const measured = { ...first, mb: peakMb(), run: await page.locator(".run-state:visible span").innerText() };
    if (first.ms >= SHORT_MS) return measured;
    await timeRun(page, () => page.keyboard.press("Control+z"));
    await page.waitForTimeout(PAUSE_MS);
    const again = await timeRun(page, () => page.keyboard.press("Control+Shift+z"));
    if ((await page.locator(".run-state:visible span").innerText()) !== measured.run) throw new Error("Redo failed");
    return { ...measured, againMs: again.ms };
  } finally {
    await browser.close();
  }
}

const [command, folder, site] = [nativeCommand(), mkdtempSync(join(tmpdir(), "headroom-")), await serve(DIST)];
const rows = {};
try {
  for (const size of process.argv.length > 2 ? process.argv.slice(2) : SIZES) {
    const file = scenarioFile(size, folder);
    const [natives, pages] = [[], []];
    do {
      natives.push(nativeMs(command, file));
      pages.push(await inBrowser(site.url, file));
    } while (pages.length < REPEATS && pages[0].ms < SHORT_MS);
    const [native, wasm] = [Math.min(...natives), Math.min(...pages.map((page) => page.ms))];
    rows[basename(size)] = {
      run: pages[0].run,
      "native ms": Math.round(native),
      "wasm ms": Math.round(wasm),
      "wasm / native": Number((wasm / native).toFixed(2)),
      "again / native": Number((Math.min(...pages.map((page) => page.againMs)) / native).toFixed(2)) || "",
      "tab's peak MB": Math.round(Math.max(...pages.map((page) => page.mb))),
      "longest task ms (0: under 50)": Math.max(...pages.map((page) => page.longestTaskMs)),
      "progress shown": pages[0].hadProgress,
    };
  }
} finally {
  console.table(rows);
  rmSync(folder, { recursive: true });
  await site.close();
}
