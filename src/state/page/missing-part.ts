import { type Accessor, createSignal } from "solid-js";

const [missing, setMissing] = createSignal(false);

// Vite sends this for every `import()` that fails.
addEventListener("vite:preloadError", () => setMissing(true));

/** Whether a script of the app could not be fetched. Only a reload tries again. */
export const isPartMissing: Accessor<boolean> = missing;
