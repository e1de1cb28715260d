/** The demo is a page load of its own, with an engine and settings that are never stored. */
export const isDemo = new URLSearchParams(location.search).has("demo");
