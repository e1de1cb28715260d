// SLOT
/** Changes keys of the helper's `config.json`; undefined removes one. Throws, with what to do, if the helper isn't there. */
export async function editConfig(_patch: Record<string, unknown>): Promise<void> {
  throw new Error("SLOT");
}
