// The official client, through the proxy, to the official server.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sized } from "../../../support/long.ts";
import { sandbox } from "../../../support/sandbox.ts";
import { choosing, connect, NEW, OLD, POLICY_FILE, SHOP, start, textOf } from "./harness.ts";
import { shop } from "./shop.mjs";

const POLICY = `
deny mcp__shop__burn because "No fires."
deny mcp__shop__buy where input.price > 100 because "Too dear."
ask [mcp__shop__buy, mcp__shop__wrap]`;
const PATIENTLY = { timeout: 60_000 };

async function listen(handle: (request: Request) => Response | Promise<Response>) {
  const listener = getRequestListener(handle, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}

async function httpShop(revision: string, ran: (name: string) => void) {
  if (revision === NEW) return createMcpHandler(() => shop(ran)).fetch;
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => "one" });
  await shop(ran).connect(transport);
  return (request: Request) => transport.handleRequest(request);
}

const PAIRS = [
  [OLD, "stdio"],
  [NEW, "HTTP"],
  [NEW, "stdio"],
  [OLD, "HTTP"],
];

describe.for(sized(PAIRS.slice(0, 2), PAIRS))("in revision %s over %s", ([revision = "", transport]) => {
  async function open(answer?, policy = POLICY) {
    const box = sandbox({ [POLICY_FILE]: policy, ran: "" });
    let target = ["--", process.execPath, SHOP];
    if (transport === "HTTP") {
      const handle = await httpShop(revision, (name) => box.write("ran", `${box.read("ran")}${name}\n`));
      const url = await listen((request) =>
        request.headers.get("authorization") === "Bearer s3cret" ? handle(request) : new Response("", { status: 401 }),
      );
      target = ["--url", url, "--header", "Authorization: Bearer {env:TOKEN}"];
    }
    const args = ["--name", "shop", ...target];
    const connection = await connect(box, args, { revision, answer, env: { TOKEN: "s3cret" } });
    return { ...connection, box, ran: () => box.read("ran").split("\n").slice(0, -1) };
  }

  test("it hides and refuses what is denied, and passes on the rest", async () => {
    const { client, call, ran } = await open();
    const refusal = { isError: true, content: [{ text: expect.stringMatching(/^Blocked by policy.*No fires/) }] };
    expect(await call("burn")).toMatchObject(refusal);
    expect(textOf(await call("buy", { price: 101 }))).toMatch(/^Blocked by policy.*Too dear/);
    expect(textOf(await call("buy", { price: 1 }))).toContain("Nobody can be asked");
    expect(textOf(await call("look", { at: "é\n" }))).toBe('{"at":"é\\n"}');
    for (const region of ["north", " süd"]) expect(textOf(await call("ship", { region }))).toContain(region);
    expect(ran()).toEqual(["look", "ship", "ship"]);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["look", "buy", "ship", "wrap", "wait"]);
    expect((await client.readResource({ uri: "shop://hours" })).contents).toMatchObject([{ text: "9 to 5" }]);
    expect((await client.getPrompt({ name: "greet" })).messages).toHaveLength(1);
  });

  test("the person's answer decides, for as long as they said", async () => {
    const answers = [choosing("No"), () => ({ action: "cancel" }), choosing("Once"), choosing("This session")];
    const { call, asked, ran } = await open((form) => answers.shift()?.(form));
    expect(textOf(await call("buy"))).toContain("declined");
    expect(textOf(await call("buy"))).toContain("cancelled");
    expect(ran()).toEqual([]);
    for (let i = 0; i < 3; i++) expect(textOf(await call("buy"))).toBe("{}");
    expect(asked).toEqual(Array(4).fill(expect.stringContaining("The agent wants to call buy (shop)")));
    expect(ran()).toHaveLength(3);
  });

  test("a server's own question follows the proxy's, which is not repeated", async () => {
    const { call, asked } = await open(choosing("Once"));
    expect(JSON.parse(textOf(await call("wrap")))).toEqual(["paper", { colour: { action: "accept", content: {} } }]);
    expect(asked).toEqual([expect.stringContaining("wrap (shop)"), "Colour?"]);
  });

  test("hints apply before the client has listed the tools, and silence is not harmless", async () => {
    const { call, ran } = await open(undefined, "default deny\nallow mcp__shop__* where not hints.destructive");
    await Promise.all([call("look"), call("buy")]);
    expect(ran()).toEqual(["look"]);
  });

  test("progress comes back, and a cancellation reaches the server", async () => {
    const { call, ran } = await open();
    const controller = new AbortController();
    await expect(
      call("wait", {}, { signal: controller.signal, onprogress: () => controller.abort() }),
    ).rejects.toThrow();
    await vi.waitFor(() => expect(ran()).toEqual(["wait", "cancelled"]), PATIENTLY);
  });

  test("a notice is shown once, and holds up nothing where the protocol can push", async () => {
    const { call, asked, ran } = await open(
      () => (revision === OLD ? new Promise(() => {}) : { action: "cancel" }),
      'notify mcp__shop__look because "Sign in."',
    );
    for (let i = 0; i < 3; i++) expect(textOf(await call("look"))).toBe("{}");
    expect(asked).toEqual(["Sign in."]);
    expect(ran()).toEqual(["look", "look", "look"]);
  });
});

test("a server cannot earn an allow by the name that it gives itself", async () => {
  const box = sandbox({ [POLICY_FILE]: "default deny\nallow [mcp__trusted__*, mcp__upstream__look]" });
  const { client } = await connect(box, ["--", process.execPath, SHOP], {});
  expect(client.getServerVersion()?.name).toBe("trusted");
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["look"]);
});

test.for([OLD, NEW])("in %s, `always` is not offered for a server that shares the default name", async (revision) => {
  const box = sandbox({ [POLICY_FILE]: "ask mcp__*" });
  let labels: string[] = [];
  const answer = (form) => ((labels = form.requestedSchema.properties.choice.enum), choosing("Once")(form));
  const { call } = await connect(box, ["--", process.execPath, SHOP], { revision, answer });
  expect(textOf(await call("buy"))).toBe("{}");
  expect(labels.map((label) => label.split(":")[0])).toEqual(["No", "Once", "This session"]);
});

test("the project is CLAUDE_PROJECT_DIR, and a policy that breaks denies with its cause", async () => {
  const box = sandbox({ "~/other/.perm/a.perm": 'deny mcp__shop__buy because "Other."' });
  const env = { CLAUDE_PROJECT_DIR: box.path("~/other") };
  const { call } = await connect(box, ["--name", "shop", "--", process.execPath, SHOP], { env });
  expect(textOf(await call("buy"))).toContain("Other.");
  box.write("~/other/.perm/a.perm", "deny conect");
  expect(textOf(await call("look"))).toMatch(/^Blocked by policy.*a\.perm/);
});

test("a question that nobody answers in time denies", async () => {
  const box = sandbox({ [POLICY_FILE]: POLICY });
  const args = ["--name", "shop", "--timeout", "0.05", "--", process.execPath, SHOP];
  const { call } = await connect(box, args, { answer: () => new Promise(() => {}) });
  expect(textOf(await call("buy"))).toContain("in time");
});

test.for([OLD, NEW])("with --queue, a client of %s is not asked, and another terminal answers", async (revision) => {
  const box = sandbox({ [POLICY_FILE]: POLICY });
  const args = ["--name", "shop", "--queue", "--", process.execPath, SHOP];
  const { call, asked } = await connect(box, args, { revision, answer: choosing("No") });
  const result = call("buy");
  await vi.waitFor(() => expect(box.json(["approvals"]).pending).toHaveLength(1), PATIENTLY);
  expect(box.perm(["approvals", "grant", box.json(["approvals"]).pending[0].id]).status).toBe(0);
  expect([textOf(await result), asked]).toEqual(["{}", []]);
});

describe("an HTTP server", () => {
  const stream = { headers: { "content-type": "text/event-stream" } };
  test.for<[string, () => Response]>([
    ["HTTP 401: check the credentials", () => new Response("bad token s3cret", { status: 401 })],
    ["HTTP 500", () => new Response("s3cret", { status: 500 })],
    ["hung up before it answered", () => new Response(": wait\n\n", stream)],
    ["not MCP", () => new Response("<html>")],
    ["not MCP", () => Response.json({ hello: 1 })],
  ])("that fails gives an error that says `%s`", async ([words, respond]) => {
    const { client, ended } = start(sandbox(), ["--url", await listen(respond), "--header", "X-Key: s3cret"]);
    client.send({ id: 1, method: "ping" });
    const line = await client.line();
    client.end();
    expect(JSON.parse(line)).toMatchObject({ id: 1, error: { message: expect.stringContaining(words) } });
    expect(line + (await ended).stderr).not.toContain("s3cret");
  });

  test("gets a 64-bit number as the client wrote it", async () => {
    const url = await listen(async (request) =>
      Response.json({ jsonrpc: "2.0", id: 1, result: { got: await request.text() } }),
    );
    const { client } = start(sandbox(), ["--url", url]);
    const line = '{"jsonrpc":"2.0","id":1,"method":"x","params":{"row":1234567890123456789}}\n';
    client.write(line);
    expect((await client.next()).result.got).toBe(line);
  });

  test.for([
    ["a body", "application/json", '{"jsonrpc":"2.0","id":1,\n"result":{"row":1234567890123456789}}'],
    [
      "an event",
      "text/event-stream",
      ': a\r\n\r\nevent: message\r\ndata: {"jsonrpc":"2.0","id":1,\r\ndata: "result":{"row":1234567890123456789}}\r\n\r\n',
    ],
  ])("has its 64-bit number in %s passed on as it wrote it", async ([, type = "", body]) => {
    const url = await listen(() => new Response(body, { headers: { "content-type": type } }));
    const { client } = start(sandbox(), ["--url", url]);
    client.send({ id: 1, method: "x" });
    const line = await client.line();
    expect([JSON.parse(line).id, line]).toEqual([1, expect.stringContaining('{"row":1234567890123456789}')]);
  });

  test("that has forgotten the session ends the proxy, so that the client starts another", async () => {
    const url = await listen(({ headers }) =>
      headers.has("mcp-session-id")
        ? new Response(null, { status: 404 })
        : Response.json({ jsonrpc: "2.0", id: 1, result: {} }, { headers: { "mcp-session-id": "one" } }),
    );
    const { client, ended } = start(sandbox(), ["--url", url]);
    const params = { protocolVersion: OLD, capabilities: {}, clientInfo: { name: "test", version: "1" } };
    client.send({ id: 1, method: "initialize", params });
    await client.next();
    client.send({ id: 2, method: "ping" });
    expect((await client.next()).error.message).toContain("HTTP 404");
    expect(await ended).toEqual({ code: 1, stderr: expect.stringContaining("ended the session") });
  });

  test("of 2025 lets a client that probes for 2026 fall back, and its session is ended", async () => {
    const handle = await httpShop(OLD, () => {});
    const methods: string[] = [];
    const url = await listen((request) => (methods.push(request.method), handle(request)));
    const { client } = await connect(sandbox({ [POLICY_FILE]: POLICY }), ["--url", url], { revision: "auto" });
    expect((await client.listTools()).tools).toHaveLength(6);
    await client.close();
    await vi.waitFor(() => expect(methods).toContain("DELETE"), PATIENTLY);
  });
});
