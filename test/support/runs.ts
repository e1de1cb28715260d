import fc from "fast-check";

/** Options for a property that needs this many times the usual runs, so that `RUNS` still varies it. */
export const moreRuns = (times) => ({ numRuns: times * fc.readConfigureGlobal().numRuns });

const checker =
  (propertyOf) =>
  (...given) => {
    const options = given[0] instanceof fc.Arbitrary ? undefined : given.shift();
    return fc.assert(propertyOf(...given), options);
  };

/** Takes fast-check's options, if any, then the arbitraries, then what must hold of their values. */
export const forAll = checker(fc.property);
export const forAllAsync = checker(fc.asyncProperty);
