// What the made-up sessions are about.

export interface Project {
  cwd: string;
  language: "typescript" | "python";
  /** The words that its code is made of. */
  nouns: string[];
  test: string;
  commands: string[];
  rules: string;
}

export interface Story {
  project: Project;
  title: string;
  branch: string;
  goal: string;
  /** What the user adds along the way. */
  asks: string[];
  /** The last one is the test. */
  files: string[];
  tasks: string[];
  findings: string[];
  failure: string;
}

const SHOP: Project = {
  cwd: "/home/dev/code/storefront",
  language: "typescript",
  nouns: ["cart", "order", "coupon", "price", "product", "invoice", "refund", "shipment"],
  test: "npx vitest run",
  commands: ["npx tsc --noEmit", "npm run lint", "npm run build"],
  rules: "Prices are whole cents. Run `npx vitest run` before finishing. No new dependencies without asking.",
};
const API: Project = {
  cwd: "/home/dev/code/billing-api",
  language: "typescript",
  nouns: ["account", "webhook", "payment", "token", "plan", "charge", "event", "tenant"],
  test: "pnpm test",
  commands: ["pnpm typecheck", "pnpm db:migrate --dry-run", "docker compose logs --tail 200 api"],
  rules: "Every migration must be reversible. Handlers stay thin; logic goes in src/services.",
};
const PIPELINE: Project = {
  cwd: "/home/dev/code/tide-pipeline",
  language: "python",
  nouns: ["station", "reading", "batch", "forecast", "sensor", "window", "partition", "sample"],
  test: "uv run pytest -q",
  commands: ["uv run ruff check .", "uv run mypy tides", "uv run python -m tides.ingest --dry-run"],
  rules: "All times are UTC. Never write to data/raw. Type every public function.",
};
const APP: Project = {
  cwd: "/home/dev/code/field-notes",
  language: "typescript",
  nouns: ["note", "draft", "tag", "notebook", "photo", "change", "cursor", "device"],
  test: "npm test --",
  commands: ["npm run typecheck", "npx playwright test --reporter=line", "npm run build"],
  rules: "The app must work offline. Every control needs a label and a keyboard path.",
};

// oxfmt-ignore
export const STORIES: Story[] = [
  {
    project: SHOP, title: "Stacked coupons at checkout", branch: "feat/stacked-coupons",
    goal: "Let a customer use more than one coupon at checkout. Percentage coupons apply before fixed ones, and the total can never go below zero.",
    asks: ["Round once, at the end, not after each coupon.", "Don't change the shape of the /cart response: the mobile app depends on it.", "Free shipping shouldn't count towards the limit of three coupons."],
    files: ["src/cart/totals.ts", "src/cart/coupons.ts", "src/checkout/summary.ts", "src/api/cart.ts", "test/cart/totals.test.ts"],
    tasks: ["Apply coupons in a fixed order", "Cap the discount at the subtotal", "Show each coupon in the summary", "Cover refunds of discounted orders"],
    findings: ["`applyCoupon` rounds after every step, so two 15% coupons drift by a cent.", "Tax is computed from the subtotal before discounts, in `totals.ts`.", "Refunds divide the discount evenly over the lines, which is wrong for fixed coupons."],
    failure: "two percentage coupons: expected 7225 to be 7224",
  },
  {
    project: API, title: "Retry failed webhooks", branch: "feat/webhook-retries",
    goal: "Webhooks that fail are dropped today. Add retries with exponential backoff, and move an event to a dead-letter table after eight attempts.",
    asks: ["Use the Postgres queue we have. No Redis.", "A 410 from the receiver should disable the endpoint at once.", "Add jitter, or every retry lands in the same second."],
    files: ["src/services/webhooks.ts", "src/queue/worker.ts", "src/queue/backoff.ts", "src/db/dead-letters.ts", "test/webhooks.test.ts"],
    tasks: ["Store attempts per delivery", "Schedule retries with backoff", "Add the dead-letter table", "Expose a replay endpoint"],
    findings: ["The worker acknowledges a job before the request is sent, so a crash loses it.", "Two workers can claim one row: the query lacks `SKIP LOCKED`.", "The signature covers the timestamp, so each retry has to be signed again."],
    failure: "delivers once under two workers: expected 2 to be 1",
  },
  {
    project: PIPELINE, title: "Backfill gaps in tide readings", branch: "fix/backfill-gaps",
    goal: "Some stations have gaps of several hours in March. Find out why, then backfill them from the archive without duplicating rows.",
    asks: ["Don't interpolate. A missing reading stays missing.", "Process one station at a time, the full set doesn't fit in memory.", "Log how many rows each run added."],
    files: ["tides/ingest.py", "tides/archive.py", "tides/partitions.py", "tides/cli.py", "tests/test_backfill.py"],
    tasks: ["List the gaps per station", "Fix the partition boundary", "Make the backfill idempotent", "Run it for March"],
    findings: ["The gaps start at the change to summer time: partitions are cut in local time.", "The archive repeats the last reading of each day in the next day's file.", "`upsert` keys on the station alone, so a rerun overwrites newer rows."],
    failure: "test_rerun_adds_nothing: assert 1441 == 1440",
  },
  {
    project: APP, title: "Offline sync conflicts", branch: "feat/offline-sync",
    goal: "Editing one note on two devices while offline loses one of the edits. Merge per field, and keep both versions when the same field changed.",
    asks: ["Never discard text silently. If in doubt, keep both.", "Device clocks can't be trusted for ordering.", "The conflict banner needs to work with a screen reader."],
    files: ["src/sync/merge.ts", "src/sync/outbox.ts", "src/store/notes.ts", "src/views/conflict-banner.ts", "test/sync/merge.test.ts"],
    tasks: ["Track a version per field", "Merge changes that don't overlap", "Keep both sides of a conflict", "Migrate stored notes"],
    findings: ["The outbox sends whole notes, so the last device to connect wins.", "A deleted note comes back when an older edit arrives after it.", "Tags are stored as an array, and merge cleanly as a set."],
    failure: "an edit after a delete: expected undefined to equal 'Heron at the weir'",
  },
  {
    project: SHOP, title: "Slow product search", branch: "perf/search",
    goal: "Product search takes over two seconds on the full catalogue. Profile it and get the 95th percentile under 200 ms.",
    asks: ["Measure before and after each change.", "The order of results must stay the same.", "No caching layer for now, fix the query first."],
    files: ["src/search/query.ts", "src/search/facets.ts", "src/db/products.ts", "src/api/search.ts", "test/search/query.test.ts"],
    tasks: ["Reproduce with the full catalogue", "Load variants in one query", "Index the facet columns", "Compare result order"],
    findings: ["Each result loads its variants with a query of its own.", "Facet counts scan the whole table once per facet.", "Sorting by price happens in JavaScript, after every row is fetched."],
    failure: "keeps ties in order: expected 'sku-204' to be 'sku-117'",
  },
  {
    project: API, title: "Rate limits per tenant", branch: "feat/rate-limits",
    goal: "One tenant can starve the others. Add a token bucket per tenant, with limits that come from their plan.",
    asks: ["Send Retry-After with every 429.", "Health checks are exempt.", "Ship it in log-only mode first."],
    files: ["src/middleware/rate-limit.ts", "src/services/plans.ts", "src/lib/bucket.ts", "src/server.ts", "test/rate-limit.test.ts"],
    tasks: ["Write the token bucket", "Read limits from the plan", "Add response headers", "Add log-only mode"],
    findings: ["The tenant is known only after authentication, so the limiter has to come later in the chain.", "The bucket refills by wall-clock time, which can jump.", "Batch requests count as one, whatever they hold."],
    failure: "refills after one second: expected 429 to be 200",
  },
  {
    project: PIPELINE, title: "Move storage to Parquet", branch: "refactor/parquet",
    goal: "Replace the daily CSV files with Parquet, partitioned by station and month. Old CSVs must stay readable during the move.",
    asks: ["Keep heights as integer millimetres.", "Check row counts before anything is deleted.", "Leave the export format as it is."],
    files: ["tides/storage.py", "tides/schema.py", "tides/migrate.py", "tides/export.py", "tests/test_storage.py"],
    tasks: ["Define the schema", "Write partitions atomically", "Read both formats", "Convert the archive"],
    findings: ["Empty cells are read as 0.0, which is a valid height.", "Station ids lose their leading zeros when the type is inferred.", "A month per file gives about 4 MB, a good size for the readers."],
    failure: "test_round_trip: assert '412' == '00412'",
  },
  {
    project: APP, title: "Keyboard access in the editor", branch: "fix/editor-keys",
    goal: "The editor toolbar can't be reached by keyboard, and focus is lost when a dialog closes. Fix both.",
    asks: ["Use a native dialog element.", "Tab has to leave the editor, not indent.", "Keep the focus ring visible in dark mode."],
    files: ["src/editor/toolbar.ts", "src/editor/keymap.ts", "src/views/link-dialog.ts", "src/lib/focus.ts", "test/editor/keys.test.ts"],
    tasks: ["Make the toolbar one tab stop", "Return focus after dialogs", "Label the icon buttons", "Add keyboard tests"],
    findings: ["Toolbar items are divs with click handlers.", "The dialog is removed before focus is handed back.", "The keymap swallows Escape even when nothing is open."],
    failure: "returns focus on close: expected <body> to be <button>",
  },
  {
    project: SHOP, title: "Flaky checkout test", branch: "main",
    goal: "The checkout test fails about one run in ten on CI and never locally. Find the cause; don't add retries.",
    asks: ["Run it fifty times before calling it fixed.", "No sleeps.", "Check whether other tests share that fixture."],
    files: ["src/checkout/session.ts", "src/checkout/payment.ts", "test/support/fixtures.ts", "test/checkout/flow.test.ts"],
    tasks: ["Reproduce under load", "Isolate the shared fixture", "Await the stock reservation"],
    findings: ["Two test files share one cart fixture and run in parallel on CI.", "`reserveStock` is called without `await`.", "The order id comes from the clock, so it can repeat within a millisecond."],
    failure: "completes an order: expected 'pending' to be 'paid'",
  },
  {
    project: API, title: "Prorate plan changes", branch: "feat/proration",
    goal: "When an account changes plan mid-cycle, credit the unused days and charge for the rest of the cycle on the new plan.",
    asks: ["Downgrades take effect at the end of the cycle.", "Show the credit as its own invoice line.", "Use the account's billing time zone for day boundaries."],
    files: ["src/services/proration.ts", "src/services/invoices.ts", "src/lib/periods.ts", "src/routes/plans.ts", "test/proration.test.ts"],
    tasks: ["Compute the unused share", "Add credit lines", "Defer downgrades", "Preview a change"],
    findings: ["A month is assumed to have 30 days in `periods.ts`.", "Two changes on one day credit the same days twice.", "Trials have no period end, so the share is NaN."],
    failure: "a change in February: expected 1500 to be 1607",
  },
];

export const NUDGES = [
  "Go on.",
  "Looks right. Run the tests again, then carry on with the next task.",
  "Why did that fail?",
  "That's more than I asked for. Keep the change small.",
  "Add a test for that case first.",
  "Show me what changed so far.",
];
