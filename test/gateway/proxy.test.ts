import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { TLSSocket } from "node:tls";
import { expect, it, onTestFinished } from "vitest";
import { proxyFor } from "../../src/adapters/gateway/proxy.js";
import { STRINGIFIED } from "../adapters/fixtures.js";
import { temporaryFolder } from "../store/helpers.js";
import { scriptedServer } from "../support/scripted-server.js";
import { serving } from "./helpers.js";

// The name model.test is only ever said to a proxy of the test's own, which answers for it.

const LOGIN = `Basic ${btoa("me:hunter2@!")}`;
const withLogin = (origin) => origin.replace("//", "//me:hunter2%40!@");
const through = (name, proxy) => ({ [name.toLowerCase()]: "", [name]: proxy, no_proxy: "", NO_PROXY: "", DEBUG: "*" });

async function tunnellingProxy(onConnect) {
  const proxy = createServer().on("connect", (request, socket) => {
    onTestFinished(() => void socket.destroy());
    onConnect(
      request,
      socket.on("error", () => {}),
    );
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  return `http://127.0.0.1:${proxy.address().port}`;
}

function certificate() {
  const file = join(temporaryFolder(), "model.pem");
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=model.test -addext subjectAltName=DNS:model.test";
  execFileSync("openssl", [...request.split(" "), "-keyout", `${file}.key`, "-out", file], { stdio: "ignore" });
  return { file, cert: readFileSync(file), key: readFileSync(`${file}.key`) };
}

async function expectRepairAndNoLeak(gateway) {
  const { choices } = await (await gateway.chat({}, { headers: { authorization: "Bearer hunter2" } })).json();
  expect(choices[0].message.tool_calls[0].function.arguments).toBe('{"paths":["é.md"]}');
  const { stdout, stderr } = await gateway.stop();
  expect(stdout + stderr).not.toContain("hunter2");
}

it("asks HTTP_PROXY for an http upstream", async () => {
  const proxy = await scriptedServer([{ calls: [STRINGIFIED] }]);
  const env = through("HTTP_PROXY", withLogin(proxy.origin));
  await expectRepairAndNoLeak(await serving(["--upstream", "http://model.test:8080"], env));
  expect(proxy.requests).toMatchObject([
    {
      path: "http://model.test:8080/v1/chat/completions",
      headers: { host: "model.test:8080", "proxy-authorization": LOGIN },
    },
  ]);
});

it("tunnels through HTTPS_PROXY, whose login the upstream never sees", async () => {
  const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
  const { file, ...identity } = certificate();
  const tunnels = [];
  const proxy = await tunnellingProxy(({ url, headers }, socket) => {
    tunnels.push([url, headers["proxy-authorization"]]);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const secure = new TLSSocket(socket, { isServer: true, ...identity }).on("error", () => {});
    secure.pipe(connect(new URL(server.url).port, "127.0.0.1")).pipe(secure);
  });
  const env = { ...through("HTTPS_PROXY", withLogin(proxy)), NODE_EXTRA_CA_CERTS: file };
  await expectRepairAndNoLeak(await serving(["--upstream", "https://model.test"], env));
  expect(tunnels).toEqual([["model.test:443", LOGIN]]);
  expect(server.requests[0].headers).not.toHaveProperty("proxy-authorization");
});

it.each([
  ["never answers", () => {}, 504],
  ["hangs up", (_, socket) => socket.end(), 502],
  ["refuses", (_, socket) => socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"), 403],
  ["wants a login", (_, socket) => socket.end("HTTP/1.1 407 Log in\r\n\r\n"), 502],
])("fails a request whose proxy %s", async (_, onConnect, status) => {
  const env = through("HTTPS_PROXY", await tunnellingProxy(onConnect));
  const gateway = await serving(["--upstream", "https://model.test", "--timeout", status === 504 ? "1" : "30"], env);
  expect((await gateway.chat()).status).toBe(status);
});

it("reaches loopback directly", async () => {
  const [server, proxy] = [await scriptedServer(), await scriptedServer()];
  await (await serving(["--upstream", server.url], through("HTTP_PROXY", proxy.origin))).chat();
  expect([server.requests.length, proxy.requests.length]).toEqual([1, 0]);
});

it.each([
  ["http://localhost:1", "", false],
  ["http://[::1]:1", "", false],
  ["http://a.test", "*", false],
  ["http://gpu.corp.test", "other.test, CORP.test", false],
  ["http://corp.test", ".corp.test", false],
  ["http://gpu.corp.test", "*.corp.test", false],
  ["http://notcorp.test", "corp.test", true],
  ["http://corp.test", "corp.test:80", false],
  ["http://corp.test:81", "corp.test:80", true],
  ["http://192.0.2.7", "192.0.2.0/24", false],
  ["http://192.0.2.7:81", "192.0.2.7:81", false],
  ["http://192.0.2.7", "2.7,192.0.2.8,192.0.2.0/99,192.0.2.0/,2001:db8::/32", true],
  ["http://[2001:db8::7]", "2001:db8::/32", false],
  ["http://[2001:db8::7]:81", "[2001:db8::7]:81", false],
])("%s with NO_PROXY=%s goes through the proxy: %s", (url, NO_PROXY, proxied) => {
  const proxy = proxyFor(new URL(url), { http_proxy: "proxy.test:3128", NO_PROXY });
  expect(proxy?.origin).toBe(proxied ? "http://proxy.test:3128" : undefined);
});

it("names a proxy variable that it cannot use, without its value", () => {
  const choose = () => proxyFor(new URL("https://a.test"), { HTTPS_PROXY: "socks5://me:hunter2@proxy.test" });
  expect(choose).toThrow(/^HTTPS_PROXY must be an http or https URL. To do without it, add a.test to NO_PROXY.$/);
});
