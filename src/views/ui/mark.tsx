import type { JSX } from "solid-js";

/** The load line: a ring with a bar through it. */
export function Mark(props: { size: number }): JSX.Element {
  return (
    <svg
      width={props.size}
      height={props.size}
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      stroke-width="2.4"
      aria-hidden="true"
    >
      <circle cx="12" cy="12" r="7" />
      <path d="M1 12h22" />
    </svg>
  );
}
