import { createEffect, createRoot, createSignal } from "solid-js";
import * as v from "valibot";
import { createSettingGroup } from "./setting-group.ts";

export const STATE_TONES = ["ok", "warn", "critical", "good"] as const;
export type StateTone = (typeof STATE_TONES)[number];

/** Null leaves the theme's own colour. */
const Color = v.optional(v.nullable(v.pipe(v.string(), v.regex(/^#[\da-f]{6}$/i, "Enter a colour as #rrggbb."))), null);

// public/theme.js reads this group's `theme` before the first paint.
export const lookSettings = createSettingGroup("look", {
  theme: v.optional(v.picklist(["system", "light", "dark"]), "system"),
  okColor: Color,
  warnColor: Color,
  criticalColor: Color,
  goodColor: Color,
});

/** Reactive. The mini meter's window has a root of its own. */
export function applyLook(root: HTMLElement): void {
  const look = lookSettings.values();
  root.dataset.theme = look.theme;
  for (const tone of STATE_TONES) root.style.setProperty(`--${tone}`, look[`${tone}Color`]);
}

const [repainted, repaint] = createSignal(undefined, { equals: false });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => repaint());
createRoot(() =>
  createEffect(() => {
    applyLook(document.documentElement);
    repaint();
  }),
);

/** A state's colour as it now shows, as `#rrggbb`, for places that CSS doesn't reach. */
export function colorOf(tone: StateTone): string {
  repainted();
  const sample = document.head.appendChild(document.createElement("meta"));
  sample.style.color = `var(--${tone})`;
  const channels = getComputedStyle(sample).color.match(/\d+/g) ?? [];
  sample.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
}
