import { InvalidArgumentError } from "commander";
import * as v from "valibot";

/** Checks an option with the schema of the setting that it overrides. */
export const checkedBy =
  <T>(schema: v.GenericSchema<unknown, T>, convert: (text: string) => unknown = String) =>
  (text: string): T => {
    const { success, output, issues } = v.safeParse(schema, convert(text));
    if (success) return output;
    throw new InvalidArgumentError(issues[0].message);
  };
