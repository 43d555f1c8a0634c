import { Ajv2020 } from "ajv/dist/2020.js";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { SETTINGS_VARIABLES } from "../../../src/actions/command/variables.ts";
import { bash, ROOT, sandbox } from "../../support/sandbox.ts";
import { PATIENT, run, serve } from "./server.ts";

const USER = "~/.config/perm/user.perm";
const RULES = `allow run "ls"\nask run "make deploy" as deploy\ndeny run "shred" because "No shredding." as no-shred\n`;
const audit = (box) =>
  box
    .read("~/.local/state/perm/audit/audit.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("perm serve", { timeout: 60_000 }, () => {
  it("gives each of the four verdicts, singly and in a batch, and logs every one", async () => {
    const box = sandbox({ [USER]: RULES });
    const server = await serve(box);
    expect(await server.decide(run("sudo shred x", { session: "s", callId: "c" }))).toMatchObject({
      verdict: "deny",
      rules: [{ name: "no-shred", verdict: "deny", certain: true, because: "No shredding." }],
    });
    const { json } = await server.send("/v1/decide/batch", {
      calls: ["ls", "make deploy", "make"].map((text) => run(text)),
    });
    expect(json.decisions.map(({ verdict }) => verdict)).toEqual(["allow", "ask", "pass"]);
    const lines = audit(box);
    expect(lines.map((line) => `${line["dotperm.adapter"]} ${line["dotperm.verdict"]}`)).toEqual([
      "serve deny",
      "serve allow",
      "serve ask",
      "serve pass",
    ]);
    expect(lines[0]).toMatchObject({ "session.id": "s", "gen_ai.tool.call.id": "c" });
    expect((await server.send("/metrics")).text).toContain('perm_decision_seconds_count{verdict="ask"} 1');
  });

  it("allows what a variable could change only if the caller tells its variables", async () => {
    const box = sandbox({
      [USER]: 'allow run ["make", "just", "rg", "git", "ls", "true"]\ndeny run "shred"',
      Makefile: "a: ; true",
      justfile: "a:\n  true",
      "more.mk": "a: b\nb: ; shred x",
    });
    const server = await serve(box);
    for (const command of ["make a", "just a", "rg a Makefile", "git commit -m a"]) {
      expect(await server.verdict(command), command).toBe("pass");
      expect(await server.verdict(command, { env: { A: "b" } }), command).toBe("allow");
      const verdictWith = async (names: readonly string[]) =>
        (
          await server.hook(
            { ...bash(command), cwd: box.project },
            { "perm-env": names.map((name) => `${name}=`).join(";") },
          )
        ).verdict;
      expect([await verdictWith(SETTINGS_VARIABLES), await verdictWith(["GIT_DIR"])], command).toEqual([
        "allow",
        "pass",
      ]);
    }
    expect(await server.verdict("make a", { env: { MAKEFILES: "more.mk" } })).toBe("deny");
    expect(await server.verdict("make a", { env: { MAKEFILES: "/etc/passwd" } })).not.toBe("allow");
    for (const command of ["ls", "git status", "rg --no-config a Makefile", "just -f justfile a"])
      expect(await server.verdict(command), command).toBe("allow");
  });

  it("answers Claude Code as `perm hook` does", async () => {
    const box = sandbox({ [USER]: `${RULES}notify run "make" because "Building."` });
    const server = await serve(box);
    for (const command of [
      "ls",
      "make deploy",
      "shred x",
      "make",
      "pwd",
      "rm -r .perm",
      "perm serve --policy x.perm",
    ]) {
      const payload = bash(command, { cwd: box.project });
      expect((await server.hook(payload)).json).toEqual(JSON.parse(box.hook(payload).stdout || "{}"));
    }
    expect(await server.hook(bash("perm serve --policy x.perm"))).toMatchObject({ verdict: "ask" });
  });

  it("serves the OpenAPI file that it ships, and replies as that says", async () => {
    const box = sandbox({ [USER]: `${RULES}notify run "ls" because "Listing."` });
    const server = await serve(box);
    const api = JSON.parse(readFileSync(`${ROOT}/dist/openapi.json`, "utf8"));
    expect((await server.send("/openapi.json")).json).toEqual(api);
    const ajv = new Ajv2020({ strict: false });
    const requests: [string, unknown, number, Record<string, string | undefined>?][] = [
      ["/v1/decide", run("ls"), 200],
      ["/v1/decide", run("make deploy", { canAsk: false }), 200],
      ["/v1/decide", {}, 400],
      ["/v1/decide/batch", { calls: [run("shred x"), { tool: "mine" }] }, 200],
      [
        "/v1/decide/batch",
        {
          calls: Array(
            api.paths["/v1/decide/batch"].post.requestBody.content["application/json"].schema.properties.calls
              .maxItems + 1,
          ).fill({ tool: "a" }),
        },
        413,
      ],
      ...["ls", "pwd"].map((text): [string, unknown, number] => ["/v1/hooks/claude", bash(text), 200]),
      ["/health", undefined, 200],
      ["/health", undefined, 200, { authorization: undefined }],
      ["/metrics", undefined, 200],
      ["/metrics", undefined, 401, { authorization: undefined }],
      ["/openapi.json", undefined, 200],
    ];
    expect(new Set(requests.map(([path]) => path))).toEqual(new Set(Object.keys(api.paths)));
    for (const [path, body, status, headers] of requests) {
      const reply = await server.send(path, body, { "perm-project": box.project, ...headers });
      expect(reply.status, path).toBe(status);
      const { content } = api.paths[path][body ? "post" : "get"].responses[status] ?? api.components.responses.Refused;
      const { schema } = content[reply.headers["content-type"].split(";")[0]];
      expect(ajv.validate({ ...schema, components: api.components }, reply.json ?? reply.text), ajv.errorsText()).toBe(
        true,
      );
    }
  });
});

describe("the project that a caller names", { timeout: 60_000 }, () => {
  it("adds its own layer, whose allows count only once it is trusted", async () => {
    const box = sandbox({
      [USER]: RULES,
      ".perm/a.perm": 'allow run ["make", "shred"]\ndeny run "pwd"',
      "~/other/x": "",
    });
    const server = await serve(box, [], { cwd: box.home });
    const verdicts = (project: string) =>
      Promise.all(["make", "pwd", "shred x"].map((text) => server.verdict(text, { project })));
    expect(await verdicts(box.project)).toEqual(["pass", "deny", "deny"]);
    expect(await verdicts(box.path("~/other"))).toEqual(["pass", "pass", "deny"]);
    expect((await server.hook(bash("pwd", { cwd: box.path("~/other") }))).verdict).toBe("deny");
    expect(await server.hook(bash("pwd", { cwd: box.project }), { "perm-project": "" })).toMatchObject({
      verdict: "deny",
      reason: expect.stringContaining("Perm-Project"),
    });
  });

  it("is for Claude Code the folder that its session started in, wherever the shell has gone", async () => {
    const box = sandbox({ [USER]: RULES, ".perm/a.perm": 'deny run "pwd" as here', "nested/.git/HEAD": "" });
    const server = await serve(box, [], { cwd: box.home });
    const reasonIn = async (cwd: string, session_id: string) => {
      const transcript_path = `/c/projects/${box.project.replace(/[^a-z\d]/gi, "-")}/${session_id}.jsonl`;
      return (await server.hook(bash("pwd", { cwd, session_id, transcript_path }), { "perm-project": undefined }))
        .reason;
    };
    expect(await reasonIn(box.path("nested"), "s1")).toContain("here");
    expect(await reasonIn(box.home, "s1")).toContain("here");
    for (const cwd of [box.home, `${box.project}-two`]) expect(await reasonIn(cwd, "s2")).toContain("is not known");
  });

  it("cannot shed the policy of the server's project, or widen `project`", async () => {
    const box = sandbox({
      ".perm/a.perm": 'deny run "pwd"',
      "sub/x": "",
      "nested/.git/HEAD": "",
      "~/other/x": "",
      [USER]: RULES,
    });
    symlinkSync(box.path("~/other"), box.path("link"));
    const server = await serve(box);
    expect(await server.verdict("ls", { project: box.path("sub") })).toBe("allow");
    expect(await server.verdict("pwd", { project: box.path("sub") })).toBe("deny");
    expect(await server.verdict("pwd", { cwd: box.path("~/other") })).toBe("deny");
    for (const project of ["/", box.home, `${box.project}/../other`, ...["nested", "link", "missing"].map(box.path)])
      expect(await server.verdict("ls", { project }), project).toBe("deny");
    for (const more of [{ policy: "x.perm" }, { facts: { a: true } }, { approval: "approved" }])
      expect((await server.send("/v1/decide", run("ls", more))).status).toBe(400);

    expect((await server.decide(run("ls", { project: box.path("sub/x/y") }))).reason).toContain("There is no folder");

    box.write("sub/.git/HEAD", "");
    const reasonInSub = async () => (await server.decide(run("pwd", { project: box.path("sub") }))).reason;
    await expect.poll(reasonInSub, PATIENT).toContain("does not share the policy");
  });

  it("is not taken for the folder of --project when it has a policy of its own", async () => {
    const box = sandbox({ [USER]: RULES, ".perm/a.perm": 'deny run "ls"', "~/other/x": "" });
    const server = await serve(box, ["--project", box.home]);
    const unnamed = (cwd: string) => server.hook(bash("ls", { cwd }), { "perm-project": undefined });
    expect((await unnamed(box.project)).reason).toContain("is not known");
    expect((await unnamed(box.path("~/other"))).verdict).toBe("allow");
  });
});

describe("real paths", { timeout: 60_000 }, () => {
  const policy = 'allow read where path within project\nallow run ["cat", "pwd"]\ndeny read where path within "~/.ssh"';
  const read = (file_path: string, more = {}) => ({ tool: "Read", input: { file_path }, ...more });

  it("are followed for callers on this disk", async () => {
    const box = sandbox({ [USER]: policy });
    mkdirSync(box.path("~/.ssh"));
    symlinkSync(box.path("~/.ssh"), box.path("keys"));
    const server = await serve(box);
    expect((await server.decide(read("a.txt"))).verdict).toBe("allow");
    expect((await server.decide(read("keys/id"))).verdict).toBe("deny");
  });

  it("are unknown for remote callers, in a replay too", async () => {
    const box = sandbox({ [USER]: policy });
    const server = await serve(box, ["--callers", "remote"]);
    const place = { project: "/srv/app", home: "/home/dev" };
    expect((await server.decide(read("/srv/app/a.txt", place))).verdict).toBe("pass");
    expect(await server.verdict("cat a.txt", place)).toBe("pass");
    expect(await server.verdict("pwd", place)).toBe("allow");
    expect(await server.verdict("cat ~/.ssh/id", place)).toBe("deny");
    expect((await server.decide(read("/home/dev/.ssh/id", { project: "/srv/app" }))).verdict).toBe("ask");
    expect(audit(box)[0]).toMatchObject({ "dotperm.context": { ...place, unseenDisk: true } });
    const replayed = box.perm(["replay", box.path("~/.local/state/perm/audit/audit.jsonl"), "--json"]);
    expect(JSON.parse(replayed.stdout)).toMatchObject({ compared: 5, changes: [] });
    expect(audit(box).filter((line) => "dotperm.disk" in line)).toEqual([]);
  });
});

describe("sessions and approvals", { timeout: 60_000 }, () => {
  it("keeps marks for each session, and counts exactly for each owner", async () => {
    const box = sandbox({
      [USER]:
        'mark run "vault" as secret\nask connect where seen secret\nmark Mail as mail\ndeny Mail where count(mail, 1h) >= 3',
    });
    const server = await serve(box);
    const calls = [
      run("vault", { session: "a" }),
      ...["a", "b"].map((session) => run("curl https://example.com", { session })),
    ];
    const { json } = await server.send("/v1/decide/batch", { calls });
    expect(json.decisions.map(({ verdict }) => verdict)).toEqual(["pass", "ask", "pass"]);

    const mail = async (owner: string, callId: string) =>
      (await server.decide({ tool: "Mail", owner, callId, session: "s" })).verdict;
    const verdicts = await Promise.all(Array.from({ length: 12 }, (_, at) => mail("one", `call-${at}`)));
    expect(verdicts.filter((verdict) => verdict === "pass")).toHaveLength(3);
    for (let again = 0; again < 5; again++) expect((await mail("two", "same")) === "pass").toBe(again < 3);
  });

  it("denies a caller that cannot ask, until a person grants that owner's call", async () => {
    const box = sandbox({ [USER]: RULES });
    const server = await serve(box);
    const deploy = (owner: string) => server.decide(run("make deploy", { canAsk: false, session: "s", owner }));
    const first = await deploy("one");
    expect(first.verdict).toBe("deny");
    const [, id = ""] = /perm approvals grant (\w+)/.exec(first.reason) ?? [];
    expect(box.perm(["approvals", "grant", id]).status).toBe(0);
    expect((await deploy("two")).verdict).toBe("deny");
    expect(await deploy("one")).toMatchObject({ verdict: "allow", ending: "once" });
    expect((await deploy("one")).verdict).toBe("deny");
  });
});
