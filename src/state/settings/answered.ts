// Notices that are shown until the user answers them, by name.
import * as v from "valibot";
import { createStored } from "./stored.ts";

const [answered, setAnswered] = createStored("offers", v.record(v.string(), v.boolean()), {});

export const isAnswered = (name: string): boolean => answered()[name] === true;

export const markAnswered = (name: string): void => setAnswered({ ...answered(), [name]: true });
