// The only values from outside that reach `claude`'s command line. Neither can be taken for an option.
import * as v from "valibot";

export const SessionId = v.pipe(v.string(), v.regex(/^\w[\w-]{0,127}$/, "That is not a session id."));
export { ModelName } from "../../src/handoff/settings.ts";
