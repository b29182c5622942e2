// Chromium and the built site, for tests and benchmarks.
import { execSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync, inflateSync } from "node:zlib";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const DIST = process.env.DIST ?? join(ROOT, "dist");

/**
 * Starts the Chromium that $CHROMIUM names, or the one on PATH.
 * @param {string[]} [flags]
 */
export function launch(flags = []) {
  return chromium.launch(launchOptions(flags));
}

/**
 * Starts Chromium with a new profile on disk. Without one, its cache is too small for the page's uncompressed module.
 * @param {{width: number, height: number}} viewport
 */
export function launchWithProfile(viewport) {
  return chromium.launchPersistentContext("", { ...launchOptions([]), viewport });
}

/** @param {string[]} flags */
function launchOptions(flags) {
  return {
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium || command -v chromium-headless-shell", { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", ...flags],
  };
}

/**
 * The fragment that opens `scenario`.
 * @param {object} scenario
 * @param {{view?: object, pinned?: object}} [rest]
 */
export function link(scenario, rest = {}) {
  return `#v1.${deflateSync(JSON.stringify({ scenario, ...rest })).toString("base64url")}`;
}

/**
 * What an address holds.
 * @param {string} address
 * @returns {{scenario: object, view?: object, pinned?: object}}
 */
export function unlink(address) {
  return JSON.parse(inflateSync(Buffer.from(address.split("#v1.")[1], "base64url")));
}
