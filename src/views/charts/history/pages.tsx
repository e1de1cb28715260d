import { type Accessor, createEffect, createMemo, createSignal, type JSX, on, Show } from "solid-js";
import { Button } from "../../ui/button.tsx";

export interface Pages {
  /** The columns on show, from `first` until before `end`. */
  first: Accessor<number>;
  end: Accessor<number>;
  Buttons(): JSX.Element;
}

/** For more columns than fit. The latest are shown first. */
export function createPages(count: Accessor<number>, fitting: Accessor<number>): Pages {
  const [back, setBack] = createSignal(0);
  const total = createMemo(count);
  createEffect(on(total, () => setBack(0), { defer: true }));
  const size = createMemo(() => Math.max(1, Math.min(total(), Math.floor(fitting()))));
  const end = createMemo(() => Math.max(size(), total() - back()));
  const first = (): number => end() - size();
  const Buttons = (): JSX.Element => (
    <Show when={size() < total() && fitting() > 0}>
      <div class="row spread">
        <Button class="quiet" label="← Earlier" disabled={first() === 0} onClick={() => setBack(total() - first())} />
        <Button
          class="quiet"
          label="Later →"
          disabled={end() === total()}
          onClick={() => setBack(Math.max(0, total() - end() - size()))}
        />
      </div>
    </Show>
  );
  return { first, end, Buttons };
}
