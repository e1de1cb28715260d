// Where the user was on the screen, so that Back returns there. The address has the rest.
import { type Accessor, createEffect, on } from "solid-js";
import { createCleanupSignal } from "../../state/reactive.ts";
import { route } from "../../state/route.ts";

interface ScrollPosition {
  top: number;
  tableTop: number;
}

/**
 * After Back or a reload, scrolls to where the user was. After a figure's link, scrolls to the table.
 * `isDrawn` says whether the screen has all the answers for its address.
 */
export function keepScrollPosition(isDrawn: Accessor<boolean>): void {
  const table = (): Element | null => document.querySelector(".history-breakdown .data-table");
  let wanted: ScrollPosition | "table" | undefined;
  const go = (): void => {
    if (!wanted || !isDrawn()) return;
    const breakdown = document.querySelector<HTMLElement>(".history-breakdown");
    if (wanted === "table") {
      breakdown?.focus({ preventScroll: true });
      breakdown?.scrollIntoView();
    } else {
      scrollTo(0, wanted.top);
      table()?.scrollTo(0, wanted.tableTop);
    }
    wanted = undefined;
  };
  const arrive = (): void => {
    wanted = history.state?.place ?? (route().query.has("table") ? "table" : undefined);
    // Charts take their size in the next frame.
    requestAnimationFrame(go);
  };
  const remember = (): void => {
    if (wanted || route().path[0] !== "history") return;
    history.replaceState({ ...history.state, place: { top: scrollY, tableTop: table()?.scrollTop ?? 0 } }, "");
  };
  const onClick = ({ target }: MouseEvent): void => {
    remember();
    // A link to the same address changes nothing, but should still show its table.
    if (!(target instanceof Element) || target.closest("a")?.hash !== location.hash || !route().query.has("table"))
      return;
    wanted = "table";
    go();
  };
  const signal = createCleanupSignal();
  const options = { capture: true, signal };
  addEventListener("hashchange", arrive, { signal });
  addEventListener("scrollend", remember, options);
  addEventListener("keydown", ({ key }) => key === "Enter" && remember(), options);
  addEventListener("click", onClick, options);
  createEffect(on(isDrawn, () => wanted && requestAnimationFrame(go)));
  arrive();
}
