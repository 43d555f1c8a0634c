import { expect, test } from "vitest";
import { verdictDenying } from "../support/decide.ts";

test.each([
  ['connect where host == "prod.test"', 'psql -c "select 1"', "ask"],
  ['run where target contains "prod"', "aws s3 ls", "ask"],
  ['run where target contains "prod"', "AWS_PROFILE=dev aws s3 ls", "allow"],
  ['run "shred"', "make && git commit -m a", "allow"],
])("a remote caller's variables are unknown to `deny %s`: %s", (rule, command, verdict) =>
  expect(verdictDenying(rule, command, { unseenDisk: true })).toBe(verdict),
);
