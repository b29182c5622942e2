// Starts the WebAssembly module, in the page and in its workers. It is served from its build's folder.
const page = globalThis.document;
/** The parts of the program. scripts/lib/bundle puts in their names. */
const PARTS = "WASM_FILES".split(" ");

/**
 * A panic or a lack of memory ends in a trap, after which Rust can't be relied on to say so.
 * @param {unknown} error
 */
function reportTrap(error) {
  if (!(error instanceof WebAssembly.RuntimeError)) return;
  page.getElementById("crash-cause").textContent ||= error.message;
  page.getElementById("crash-reload").onclick = () => location.reload();
  page.getElementById("crash").showModal();
}

/** Has the service worker keep this build's files. Its address names them, so a new build installs a new one. */
function keepOffline() {
  const used = [...page.querySelectorAll("link[href], script[src]")];
  const files = used.map((element) => element.getAttribute("href") ?? element.getAttribute("src"));
  files.push(...PARTS.map((part) => page.getElementById("boot").getAttribute("src").replace("boot.js", part)));
  const names = files.map((file) => ["file", file]);
  // Where it is refused, as in a private window, the page works online all the same.
  navigator.serviceWorker?.register(`offline.js?${new URLSearchParams(names)}`).catch(() => {});
}

if (page) {
  addEventListener("error", (event) => reportTrap(event.error));
  addEventListener("unhandledrejection", (event) => reportTrap(event.reason));
  // Not before the page has all of the program, since these downloads would hold that up.
  addEventListener("headroom-whole", keepOffline);
}
// A worker's first message is the page's compiled module, which is so downloaded once.
const handed = page ? null : new Promise((take) => addEventListener("message", ({ data }) => take(data), { once: true }));
try {
  const { default: start } = await import("./page.js");
  await start({ module_or_path: (await handed) ?? new URL("page_bg.wasm", import.meta.url) });
} catch (error) {
  const splash = page?.getElementById("splash-text");
  if (splash) splash.textContent = `Headroom could not start (${error.message}). Reload to try again.`;
  throw error;
}
