import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jobScript } from "../../src/cluster/job-script.js";
import { scratch, write } from "../support/files.js";

test.skipIf(process.platform === "win32")("any text reaches a script's command as it is", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a '\"\\$`;&|*?#~!(){}\n%é") });
  const folder = scratch();
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (words) => {
      const script = write("job.sh", jobScript(folder, ["printf", "%s\\0", ...words]), folder);
      expect(execFileSync("sh", [script], { encoding: "utf8" }).split("\0")).toEqual([...words, ""]);
    }),
    { numRuns: 40 },
  );
});
