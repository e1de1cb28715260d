// The build writes this into the page, where it runs before anything else is fetched or painted.
if (!new URLSearchParams(location.search).has("demo")) {
  // So that a chosen theme never flashes the other one. src/state/theme.ts then takes over.
  try {
    const { version, value } = JSON.parse(localStorage.getItem("loadline:look"));
    if (version === 1) document.documentElement.dataset.theme = value.theme;
  } catch {
    // Nothing is stored, or storage is blocked: the system's theme holds.
  }

  // It reads the live sessions while the page's own script loads. src/state/engine.ts then takes it over.
  window.earlyEngine = new Worker("/workers/engine.worker.ts", { type: "module" });
  window.earlyEngine.addEventListener("error", () => delete window.earlyEngine);
}
