import { SdkHttpError, StreamableHTTPClientTransport, type JSONRPCMessage } from "@modelcontextprotocol/client";
import { withinTime } from "../../../gate/approvals/time-limit.ts";
import { messageOf } from "../../../gate/gate-error.ts";
import { parseJson } from "../../../text/json.ts";
import { MEBIBYTE } from "./backlog.ts";
import { CANCELLED, failure, fieldsOf, INTERNAL_ERROR, isId, isModern, MAX_MEBIBYTES } from "./message.ts";
import type { Fields, Id, Packet } from "./message.ts";
import { paramHeaders } from "./param-headers.ts";
import type { Upstream, UpstreamEvents } from "./upstream.ts";

const GOODBYE_TIME = 1000;
const EVENT_ENDS = ["\n\n", "\r\r", "\n\r"];
const EVENT_END = /(?:\r\n|\r(?!\n)|\n){2}/;
const LONG_NUMBER = /\d{16}/;
const TOO_LONG = `sent a message larger than ${MAX_MEBIBYTES} MiB`;

interface Open {
  readonly request: Fields;
  readonly stream: AbortController;
  readonly line: string | undefined;
  /** What the transport will send, where that may lose digits of `line`. */
  readonly rounded: string | undefined;
  /** The server's own text of its answer, where the transport may lose digits of that. */
  answer?: Buffer;
}

/** A Streamable HTTP server. */
export class HttpUpstream implements Upstream {
  private readonly transport: StreamableHTTPClientTransport;
  private readonly events: UpstreamEvents;
  private readonly open = new Map<Id, Open>();
  /** Each message is a request of its own, and none may overtake the end of the handshake. */
  private ready: Promise<void>;
  private onIdle: (() => void) | undefined;

  constructor(url: URL, headers: Headers, events: UpstreamEvents) {
    this.events = events;
    this.transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers },
      fetch: async (target, init) =>
        this.paced(await fetch(target, { ...init, body: this.asWritten(init?.body) }), init?.body),
    });
    this.transport.onmessage = (message) => this.receive(message, true);
    this.ready = this.transport.start();
  }

  async send({ message, line }: Packet, inputSchema?: unknown): Promise<void> {
    const { id, method, params } = message;
    if (method !== undefined && isId(id)) return this.request(id, message, line?.toString(), inputSchema);
    if (method === CANCELLED && this.cancel(fieldsOf(params).requestId as Id)) return;
    const sent = this.ready
      .then(() => this.transport.send(message as JSONRPCMessage))
      .catch((error: unknown) => this.events.warn(`The server ${troubleOf(error)}.`));
    if (method === "notifications/initialized") this.ready = sent;
    await sent;
  }

  async close(patience: number): Promise<void> {
    const idle = new Promise<void>((resolve) => (this.open.size === 0 ? resolve() : (this.onIdle = resolve)));
    await withinTime(patience, [], () => idle).catch(() => {});
    await withinTime(GOODBYE_TIME, [], () => this.transport.terminateSession()).catch(() => {});
    await this.transport.close();
  }

  private request(id: Id, request: Fields, line: string | undefined, inputSchema: unknown): Promise<void> {
    const rounded = line && LONG_NUMBER.test(line) ? JSON.stringify(request) : undefined;
    const open: Open = { request, line, rounded, stream: new AbortController() };
    this.open.set(id, open);
    const fail = (how: string): void => {
      if (this.open.get(id) === open) this.receive(failure(id, INTERNAL_ERROR, `dotperm: The server ${how}.`).message);
    };
    return this.ready
      .then(() =>
        this.transport.send(request as JSONRPCMessage, {
          headers: Object.fromEntries(paramHeaders(inputSchema, fieldsOf(request.params).arguments)),
          requestSignal: open.stream.signal,
          onRequestStreamEnd: () => fail("hung up before it answered"),
        }),
      )
      .catch((error: unknown) => {
        fail(troubleOf(error));
        // Only the client can start another.
        if (statusOf(error) === 404 && this.transport.sessionId) this.events.ended("has ended the session", false);
      });
  }

  /** The transport reads a stream of events as fast as it comes, and keeps all of a message, so both limits come before it. */
  private paced(response: Response, sent: RequestInit["body"]): Response {
    if (!response.body) return response;
    const hasEvents = response.ok && response.headers.get("content-type")?.includes("text/event-stream");
    let size = 0;
    let last = Buffer.alloc(0);
    const decoder = new TextDecoder();
    let unended = "";
    const pace = new TransformStream<Uint8Array, Uint8Array>({
      transform: async (chunk, stream) => {
        const bytes = Buffer.concat([last, chunk]);
        last = bytes.subarray(-1);
        const endsEvent = hasEvents && EVENT_ENDS.some((end) => bytes.includes(end));
        size = endsEvent ? 0 : size + chunk.length;
        if (size > MAX_MEBIBYTES * MEBIBYTE) {
          this.refuseAnswer(sent);
          throw new Error(TOO_LONG);
        }
        unended += decoder.decode(chunk, { stream: true });
        if (endsEvent) {
          const events = unended.split(EVENT_END);
          unended = events.pop() ?? "";
          for (const event of events) if (LONG_NUMBER.test(event)) this.keepAnswer(dataOf(event));
        }
        await this.events.room();
        stream.enqueue(chunk);
      },
      flush: () => {
        if (!hasEvents && LONG_NUMBER.test(unended)) this.keepAnswer(unended);
      },
    });
    return new Response(response.body.pipeThrough(pace), response);
  }

  private keepAnswer(text: string): void {
    const { id, method } = fieldsOf(parseJson(text));
    const open = method === undefined && isId(id) ? this.open.get(id) : undefined;
    if (open) open.answer ??= Buffer.from(`${text.replace(/[\r\n]/g, " ")}\n`);
  }

  private refuseAnswer(sent: RequestInit["body"]): void {
    const { id, method } = fieldsOf(typeof sent === "string" ? parseJson(sent) : undefined);
    if (method === undefined || !isId(id)) return this.events.warn(`The server ${TOO_LONG}.`);
    const open = this.open.get(id);
    if (open) this.receive(failure(id, INTERNAL_ERROR, `dotperm: The server ${TOO_LONG}.`).message);
    open?.stream.abort();
  }

  /** The client's own text of an open request, in place of one whose 64-bit numbers the transport has rounded. */
  private asWritten(body: RequestInit["body"]): RequestInit["body"] {
    return (body && [...this.open.values()].find(({ rounded }) => rounded === body)?.line) ?? body;
  }

  /** True if that is all it takes: in revision 2026-07-28, hanging up is how a request is cancelled. */
  private cancel(id: Id): boolean {
    const open = this.finish(id);
    open?.stream.abort();
    return open !== undefined && isModern(open.request);
  }

  private receive(message: Fields, isFromServer = false): void {
    const open = message.method === undefined && isId(message.id) ? this.finish(message.id) : undefined;
    const { protocolVersion } = fieldsOf(message.result);
    if (open?.request.method === "initialize" && typeof protocolVersion === "string")
      this.transport.setProtocolVersion(protocolVersion);
    this.events.message({ message, line: isFromServer ? open?.answer : undefined });
  }

  private finish(id: Id): Open | undefined {
    const open = this.open.get(id);
    this.open.delete(id);
    if (this.open.size === 0) this.onIdle?.();
    return open;
  }
}

function dataOf(event: string): string {
  return event
    .split(/[\r\n]/)
    .flatMap((line) => (line.startsWith("data:") ? line.slice("data:".length) : []))
    .join(" ");
}

function statusOf(error: unknown): number | undefined {
  return error instanceof SdkHttpError ? error.status : undefined;
}

/** Leaves out the reply's body, which may repeat a token. */
function troubleOf(error: unknown): string {
  const status = statusOf(error);
  if (status === 401 || status === 403) return `answered HTTP ${status}: check the credentials given with --header`;
  if (status !== undefined) return `answered HTTP ${status}`;
  if (error instanceof TypeError && error.cause) return `could not be reached: ${messageOf(error.cause)}`;
  return "gave an answer that is not MCP";
}
