// The only values from outside that reach `claude`'s command line. Neither can be taken for an option.
import * as v from "valibot";

export const SessionId = v.pipe(v.string(), v.regex(/^\w[\w-]{0,127}$/, "That is not a session id."));
export const ModelName = v.pipe(
  v.string(),
  v.regex(/^[a-zA-Z0-9][\w.:/@[\]-]{0,255}$/, "That is not a model's name. Use one such as haiku or sonnet."),
);
