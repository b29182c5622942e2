// Starts the WebAssembly module, in the page and in its worker. The query names the build's
// content-hashed files, so a worker always comes from the same build as its page.
const files = new URL(import.meta.url).searchParams;
const beside = (name) => new URL(files.get(name), import.meta.url);
const page = globalThis.document;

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
  const names = used.map((element) => ["file", element.getAttribute("href") ?? element.getAttribute("src")]);
  // Where it is refused, as in a private window, the page works online all the same.
  navigator.serviceWorker?.register(`offline.js?${new URLSearchParams(names)}`).catch(() => {});
}

if (page) {
  addEventListener("error", (event) => reportTrap(event.error));
  addEventListener("unhandledrejection", (event) => reportTrap(event.reason));
}
try {
  const { default: start } = await import(beside("js"));
  await start({ module_or_path: beside("wasm") });
} catch (error) {
  const splash = page?.getElementById("splash-text");
  if (splash) splash.textContent = `Headroom could not start (${error.message}). Reload to try again.`;
  throw error;
}
if (page) keepOffline();
