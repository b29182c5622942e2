// Starts the WebAssembly module, in the page and in its worker. The query names the build's
// content-hashed files, so a worker always comes from the same build as its page.
const files = new URL(import.meta.url).searchParams;
const beside = (name) => new URL(files.get(name), import.meta.url);

try {
  const { default: start } = await import(beside("js"));
  await start({ module_or_path: beside("wasm") });
} catch (error) {
  const splash = globalThis.document?.getElementById("splash-text");
  if (splash) splash.textContent = `Headroom could not start (${error.message}). Reload to try again.`;
  throw error;
}
