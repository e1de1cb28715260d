import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";

export async function axeFindingsOn(page) {
  // The usual mode opens a blank page for each run, only to look into frames.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  return violations.map(({ id, impact, nodes }) => `${id} (${impact}) at ${nodes[0].html.slice(0, 160)}`);
}

export const expectAccessible = async (page) => expect(await axeFindingsOn(page), page.url()).toEqual([]);
