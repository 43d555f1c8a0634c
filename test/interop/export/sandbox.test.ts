import { posix } from "node:path";
import fc from "fast-check";
import { parse } from "smol-toml";
import { describe, expect, it } from "vitest";
import { Glob } from "../../../src/actions/paths/glob.ts";
import { CompileError, compileProgram, Policy } from "../../../src/index.ts";
import { exportSandbox } from "../../../src/interop/export/sandbox/index.ts";
import { HOME, PLACES, PROJECT } from "../../support/decide.ts";
import { read } from "../../support/repository.ts";
import { sandbox } from "../../support/sandbox.ts";

const NOW = Date.parse("2030-06-01");
const seed = Number(process.env.PROPERTY_SEED ?? 1);
const scale = Number(process.env.PROPERTY_SCALE ?? 1);
const layer = (source, trusted = true) => ({ program: compileProgram(source), trusted });
const exported = (...layers) => {
  const { settings, losses } = exportSandbox("srt", layers, { ...PLACES, now: NOW });
  const { filesystem, network } = JSON.parse(JSON.stringify(settings));
  return { ...filesystem, ...network, losses };
};

/** The length of the longest part of the path that an entry matches, or -1. */
function depthIn(entries: string[], path: string) {
  const globs = entries.map((entry) => entry.replace(/^~/, HOME));
  for (let part = path; part; part = part.replace(/\/[^/]*$/, ""))
    if (globs.some((glob) => new Glob(glob, "path").matches(part))) return part.length;
  return -1;
}
const listed = (entries, host) => entries.some((one) => (one[0] === "*" ? host.endsWith(one.slice(1)) : one === host));

/** What srt's manual says its lists mean. */
const IS_OPEN = {
  read: (box, path) => depthIn([...box.allowRead, ...box.allowWrite], path) >= depthIn(box.denyRead, path),
  write: (box, path) => depthIn(box.allowWrite, path) >= 0 && depthIn(box.denyWrite, path) < 0,
  connect: (box, host) => listed(box.allowedDomains, host) && !listed(box.deniedDomains, host),
};
const CALLS = {
  read: (file_path) => ({ tool: "Read", input: { file_path } }),
  write: (file_path) => ({ tool: "Write", input: { file_path, content: "" } }),
  connect: (host) => ({ tool: "WebFetch", input: { url: `https://${host}/` } }),
};
const PATHS = [
  ...["a", "src/a", "src/a.pub", "src/gen/b", "src/code", ".env"].map((name) => `${PROJECT}/${name}`),
  ...[".ssh/id", ".ssh/id.pub", ".ssh/config", ".cache/a", ".cache/x/a", "a"].map((name) => `${HOME}/${name}`),
  ...["/tmp/a", "/etc/a", "/opt/a"],
];
const HOSTS = ["example.com", "api.example.com", "a.api.example.com", "b.example.com", "other.org", "10.0.0.1"];
const PATH_TESTS = [
  ...[
    "project",
    "home",
    "tmp",
    "[project, tmp]",
    '"src"',
    '"src/gen"',
    '"~/.ssh"',
    '"~/.cache"',
    '"~/.cache/x"',
    '"/etc"',
  ].map((folder) => `path within ${folder}`),
  ...["*.pub", ".env", "~/.ssh/id*", "src/*", "~/*", "/opt/**"].map((glob) => `path matches "${glob}"`),
  ...['path == "~/.ssh/config"', 'path == "src"', 'path starts with "src/c"', 'mode == "plan"'],
];
const HOST_TESTS = [
  ...["*.example.com", "*.api.example.com", "api.*", "*"].map((glob) => `host matches "${glob}"`),
  ...HOSTS.map((host) => `host == "${host}"`),
  ...['host ends with "com"', 'host != "other.org"', "host ~ /^api/", 'mode == "plan"'],
];
const CALLER_TESTS = ['user == "lead"', 'user != "lead"', 'groups contains "billing"'];
const CALLERS = [
  { user: "lead", groups: [], mode: "default" },
  { user: "dev", groups: ["billing"], mode: "default" },
  { user: "dev", groups: [], mode: "plan" },
  { user: "lead", groups: ["billing"], mode: "plan" },
];

function policies(kind) {
  const place = fc.constantFrom(...(kind === "connect" ? HOST_TESTS : PATH_TESTS));
  const test = fc.oneof(place, place, fc.constantFrom(...CALLER_TESTS));
  const join = (left, right) =>
    fc.tuple(left, fc.constantFrom("and", "or", "and not", "or not"), right).map((parts) => `(${parts.join(" ")})`);
  const condition = fc.option(fc.oneof(test, join(test, test), join(test, join(test, test))), { freq: 3 });
  const rule = fc.tuple(fc.constantFrom("allow", "deny", "deny", "ask"), condition, condition, condition, fc.boolean());
  return fc
    .array(rule, { minLength: 1, maxLength: 3 })
    .map((rules) =>
      rules.map(([verdict, where, unless, waived, isWaived], at) =>
        [
          `${verdict} ${kind}`,
          where && `where ${where}`,
          unless && `unless ${unless}`,
          isWaived && waived && verdict !== "allow" ? `as r${at} waive r${at} where ${waived} because "x"` : "",
        ].join(" "),
      ),
    );
}

describe("a sandbox's settings", () => {
  it.each(["read", "write", "connect"])("open no %s that the policy closes, but by a rule that is listed", (kind) => {
    const seen = { open: 0, closed: 0 };
    const holds = (rules: string[]) => {
      let whole;
      try {
        whole = layer(rules.join("\n"));
      } catch (error) {
        if (error instanceof CompileError) return;
        throw error;
      }
      const box = exported(whole);
      const left = box.losses.flatMap(({ effect, rules }) => (effect === "open" ? rules : []));
      const held = whole.program.rules.filter((rule) => !left.some(({ position }) => position === rule.position));
      const [all, some] = [whole.program.rules, held].map(
        (rules) => new Policy([{ program: { ...whole.program, rules }, trusted: true }]),
      );
      // A loss excuses only what a sandbox leaves open by itself, and never a host or a folder that a rule opened.
      const isOpened = (target) =>
        kind === "connect" ||
        (kind === "write" &&
          ![PROJECT, "/tmp"].some((one) => target.startsWith(`${one}/`)) &&
          !/matches "(?:\*|\.env)|starts/.test(rules.join()));
      for (const target of kind === "connect" ? HOSTS : PATHS) {
        const isOpen = IS_OPEN[kind](box, target);
        const policy = isOpened(target) ? all : some;
        for (const caller of isOpen ? CALLERS : []) {
          const { verdict } = policy!.decide(CALLS[kind](target), { ...PLACES, ...caller, now: NOW });
          expect(["allow", "pass"], `${target} for ${JSON.stringify(caller)}`).toContain(verdict);
        }
        seen[isOpen ? "open" : "closed"]++;
      }
    };
    fc.assert(fc.property(policies(kind), holds), { seed, numRuns: 100 * scale });
    expect(Math.min(seen.open, seen.closed)).toBeGreaterThan(10);
  });

  it("say what the manual's table says", () => {
    const box = exported(
      layer(`deny read where path within home unless path within [project, "~/.npm"]
        deny write where path within "locked"
        allow write where path within "~/.npm"
        deny connect unless host matches "*.example.com"
        ask connect where host == "a.example.com"`),
    );
    const project = PROJECT.replace(HOME, "~");
    expect(box).toEqual({
      denyRead: ["~"],
      allowRead: [project, "~/.npm"],
      allowWrite: [project, "/tmp", "~/.npm"],
      denyWrite: [`${project}/locked`],
      allowedDomains: ["*.example.com"],
      deniedDomains: ["a.example.com"],
      losses: [],
    });
  });

  it("open nothing for an untrusted layer, or past another layer's default", () => {
    const opening = `allow write where path within "/opt"
      deny write unless path within [project, tmp, "/opt", "/srv"]
      allow connect where host == "a.org"
      deny connect unless host in ["a.org", "b.org"]`;
    const opened = (...layers) => {
      const { allowWrite, allowedDomains } = exported(...layers);
      return [...allowWrite.slice(2), ...allowedDomains];
    };
    expect(opened(layer(opening))).toEqual(["/opt", "/var/tmp", "/srv", "a.org", "b.org"]);
    expect(opened(layer(opening, false))).toEqual([]);
    expect(opened(layer('default deny\nallow connect where host == "a.org"'), layer(opening))).toEqual(["a.org"]);
    expect(opened(layer('default deny where mode == "plan"'), layer(opening))).toEqual([]);
    expect(opened(layer('default deny where mode == "plan"  deny connect unless host == "a.org"'))).toEqual(["a.org"]);
    expect(opened(layer('default deny  deny connect unless host == "a.org"'))).toEqual([]);
    const waived = 'deny read where path within "/opt" as opt\nwaive opt because "Needed."';
    expect([true, false].map((trusted) => exported(layer(waived, trusted)).denyRead)).toEqual([[], ["/opt"]]);
  });

  it.each([
    'deny connect unless host == "a.org" as hosts\nwaive hosts where host == "b.org" and groups contains "billing" because "Needed."',
    'deny connect unless host == "a.org" or (host == "b.org" and groups contains "billing")',
    'deny connect unless host == "a.org" or groups contains "billing"\nallow connect where host == "b.org"',
    'deny connect where host != "a.org" and (host != "b.org" or not groups contains "billing")',
    'deny connect unless host == "a.org" or (host == "b.org" and method != "POST")',
    'allow connect where host in ["a.org", "b.org"]\ndeny connect where host == "b.org" and user == "guest"',
  ])("do not open b.org under %j", (policy) => {
    expect(exported(layer(policy)).allowedDomains).toEqual(["a.org"]);
  });

  it.each([
    'deny write unless path within [project, tmp] or (path within "/opt" and user == "lead")',
    'deny write unless path within [project, tmp] or user == "lead"\nallow write where path within "/opt"',
  ])("do not open /opt under %j", (policy) => {
    expect(exported(layer(policy)).allowWrite).toEqual([PROJECT.replace(HOME, "~"), "/tmp", "/var/tmp"]);
  });

  it("close even the project where only some may write it, but not for a passing mode", () => {
    expect(exported(layer('deny write unless path within [project, "/opt"] and user == "lead"')).allowWrite).toEqual(
      [],
    );
    expect(exported(layer('deny write where mode == "plan"  allow write where path within "/opt"'))).toMatchObject({
      allowWrite: [PROJECT.replace(HOME, "~"), "/tmp"],
      losses: [{ effect: "open" }],
    });
  });

  it("close credentials and whatever a deny on reading names, and let a build load its .env", () => {
    const own =
      'deny read where path within "keys" and revealed  deny read where path within project and path matches "*.db"';
    const box = exported(layer(`use "perm:recommended"  allow write where path within "~/.npm"  ${own}`));
    const files = ["../.ssh/id_rsa", "../.aws/credentials", "keys/a", "src/a.db", ".env", "src/a.ts"];
    const open = files.filter((file) => IS_OPEN.read(box, posix.join(file[1] === "." ? `${HOME}/x` : PROJECT, file)));
    expect([open, box.allowWrite]).toEqual([files.slice(-2), [PROJECT.replace(HOME, "~"), "/tmp", "~/.npm"]]);
  });

  it("open the hosts on the company policy's list, and no other", () => {
    const { allowedDomains } = exported(layer(read("examples/company/company.perm")));
    expect(allowedDomains).toEqual(expect.arrayContaining(["github.com", "*.acme.example"]));
    expect(allowedDomains).not.toContain("api.payments.example");
  });

  it("keep the gate's own files read-only in a folder that they open", () => {
    const box = sandbox({ "a.perm": 'allow write where path within "~/.cache"', ".claude/settings.json": "{}" });
    const { denyWrite } = box.json(["export", "sandbox", "--for", "srt", "a.perm"]).settings.filesystem;
    expect(denyWrite).toEqual(["~/.cache/perm", expect.stringMatching(/\/\.claude\/settings\.json$/)]);
  });

  it("are printed with the losses by reason", () => {
    const box = sandbox({ "a.perm": 'ask read where revealed as one\ndeny write where content contains "x" as two' });
    const { stdout, stderr } = box.perm(["export", "sandbox", "--for", "codex", "a.perm"]);
    expect(stdout).toContain('default_permissions = "dotperm"');
    expect(stderr).toContain(
      "Left to the hook, as a sandbox sees only paths and hosts, and these test more: one, two.",
    );
    expect(box.perm(["export", "sandbox", "a.perm"]).stderr).toContain("--for claude, codex or srt");
  });
});

describe("what a sandbox leaves open", () => {
  it.each([
    ['deny Read where path within "~/keys" as a', "a rule on a tool"],
    ['ask WebFetch where host == "a.org" as a', "a rule on a tool"],
  ])("is listed for %s", (source, reason) => {
    expect(exported(layer(source)).losses).toMatchObject([
      { effect: "open", reason: expect.stringContaining(reason), rules: [{ name: "a" }] },
    ]);
  });

  it("says that a program can load `.env` under the recommended pack", () => {
    expect(exported(layer('use "perm:recommended"')).losses).toContainEqual(
      expect.objectContaining({ effect: "open", reason: expect.stringContaining("can load `.env`") }),
    );
  });

  it("is not what a waiver spares only until a day", () => {
    const waived = (day: string) =>
      exported(
        layer(`deny connect as a  waive a where host == "a.org" until ${day} because "x"
          deny read where path within "/opt" as b  waive b until ${day} because "x"`),
      );
    const { allowedDomains, denyRead, losses } = waived("2030-06-02");
    expect([allowedDomains, denyRead]).toEqual([[], ["/opt"]]);
    expect(losses).toContainEqual(
      expect.objectContaining({ effect: "closed", reason: expect.stringMatching(/clock/) }),
    );
    expect(waived("2020-01-01")).toMatchObject({ allowedDomains, denyRead, losses: [] });
  });

  it.each([
    ["claude", "~/.claude/settings.json"],
    ["codex", "~/.codex/config.toml"],
  ])("is not the policy, a hook or a denied folder, wherever %s starts", (host, file) => {
    const box = sandbox({ "~/.config/perm/a.perm": 'deny write where path within ["~/prod", "/srv/prod"]' });
    const { stdout } = box.perm(["install", "--sandbox", "--host", host]);
    expect(stdout).toContain("`.perm` is closed only by `--scope project`: self-protection.");
    const text = box.read(file);
    const readOnly =
      host === "claude" ? JSON.parse(text).sandbox.filesystem.denyWrite : text.match(/(?<=^")[^"]+(?=" = "read")/gm);
    const kept = ["~/prod", "/srv/prod", "~/.config/perm", host === "codex" ? "~/.codex" : "~/.codex/hooks.json"];
    expect(readOnly).toEqual(expect.arrayContaining(kept));
  });

  it("is not another host's hook in the project", () => {
    const box = sandbox({ ".perm/a.perm": "deny connect", ".codex/hooks.json": "{}" });
    box.perm(["install", "--sandbox", "--scope", "project"]);
    const { denyWrite } = JSON.parse(box.read(".claude/settings.local.json")).sandbox.filesystem;
    expect(denyWrite).toContainEqual(expect.stringContaining("project/.codex/hooks.json"));
  });
});

describe("perm install --sandbox", () => {
  const [POLICY, SETTINGS] = ["~/.config/perm/a.perm", "~/.claude/settings.json"];
  const own = { model: "opus", sandbox: { enabled: false, filesystem: { denyRead: ["~/mine", "~/both"] } } };
  const denying = (...folders) => `deny read where path within ${JSON.stringify(folders)}`;
  function installed() {
    const box = sandbox({ [POLICY]: denying("~/both", "~/old", "keys"), [SETTINGS]: JSON.stringify(own) });
    expect(box.perm(["install", "--sandbox"]).status).toBe(0);
    const doctor = () => box.json(["doctor"]).findings.filter(({ check }) => check === "sandbox");
    return { ...box, doctor, settings: () => JSON.parse(box.read(SETTINGS)) };
  }

  it("keeps the user's entries, follows the policy, and is taken back", () => {
    const box = installed();
    expect(box.settings()).toMatchObject({
      permissions: { deny: ["Read(./keys)"] },
      sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false },
    });
    box.write(POLICY, denying("~/new"));
    expect(box.doctor()).toMatchObject([{ ok: false, message: expect.stringContaining("no longer matches") }]);
    box.perm(["install", "--sandbox"]);
    expect(box.settings().sandbox.filesystem.denyRead).toEqual(["~/mine", "~/both", "~/new"]);
    expect(box.doctor()).toMatchObject([{ ok: true }]);
    box.write(".claude/settings.json", '{ "sandbox": { "enabled": false } }');
    expect(box.doctor()).toMatchObject([{ ok: false, message: expect.stringContaining("`sandbox.enabled` is false") }]);
    box.perm(["uninstall"]);
    expect(box.settings()).toEqual(own);
    expect(box.made(`${SETTINGS}.dotperm-sandbox`)).toEqual([]);
  });

  it.each(['{ "sandbox": true }', '{ "sandbox": { "filesystem": { "denyRead": "~/a" } } }'])(
    "leaves %s alone",
    (text) => {
      const box = sandbox({ [POLICY]: denying("~/a"), [SETTINGS]: text });
      expect(box.perm(["install", "--sandbox"]).stderr).toContain("Cannot use the settings");
      expect(box.read(SETTINGS)).toBe(text);
    },
  );
});

describe("perm install --sandbox --host codex", () => {
  const [POLICY, CONFIG] = ["~/.config/perm/a.perm", "~/.codex/config.toml"];
  const install = ["install", "--sandbox", "--host", "codex"];

  it("keeps the user's text, follows the policy, and is taken back", () => {
    const own = '# Mine.\r\nmodel = "a"\r\n\r\n[features]\r\nplugins = false\r\n';
    const box = sandbox({ [POLICY]: 'deny read where path within ["~/old", "keys"]', [CONFIG]: own });
    const doctor = () => box.json(["doctor"]).findings.filter(({ check }) => check === "sandbox");
    expect(box.perm(install).status).toBe(0);
    expect(parse(box.read(CONFIG))).toMatchObject({
      model: "a",
      default_permissions: "dotperm-user",
      features: { plugins: false, network_proxy: true },
      permissions: { "dotperm-user": { filesystem: { "~/old": "deny", ":workspace_roots": { keys: "deny" } } } },
    });
    box.write(POLICY, 'deny read where path within "~/new"');
    expect(doctor()).toMatchObject([{ ok: false, message: expect.stringContaining("no longer matches") }]);
    box.perm(install);
    expect(doctor()).toMatchObject([{ ok: true }]);
    const mode = 'sandbox_mode = "danger-full-access"\n';
    box.write(CONFIG, mode + box.read(CONFIG));
    expect(doctor()).toMatchObject([{ ok: false, message: expect.stringContaining("`sandbox_mode`") }]);
    box.perm(["uninstall", "--host", "codex"]);
    expect(box.read(CONFIG)).toBe(mode + own);
  });

  it("names no two paths in a folder that may be missing", () => {
    const policy =
      'deny write where path within ["ci/a", "ci/b"] as ci\ndeny read where path within ["k/a", "k/b"] as k';
    const box = sandbox({ [POLICY]: policy });
    const inProject = () => box.perm(["export", "sandbox", "--for", "codex"]).stdout.match(/(?<=project\/)(?:ci|k).*/g);
    expect(inProject()).toEqual(['ci" = "read"', 'k" = "deny"']);
    box.write("ci/other", "");
    expect(inProject()).toEqual(['ci/a" = "read"', 'ci/b" = "read"', 'k" = "deny"']);
    expect(box.perm(install).stdout).toContain("in full only with `--scope project`: ci, k.");
    expect(box.read(CONFIG).match(/(?<=^")(?:ci|k)[^"]*/gm)).toEqual(["ci/a", "k/a", "k/[b]", "k/b/**"]);
  });

  it.each(['default_permissions = ":workspace"', "features = { plugins = false }"])("leaves %s alone", (text) => {
    const box = sandbox({ [POLICY]: "deny connect", [CONFIG]: text });
    expect(box.perm(install).stderr).toContain(`\`${text.split(" ")[0]}\``);
    expect([box.read(CONFIG), ...box.made("~/.codex/hooks.json")]).toEqual([text]);
  });
});
