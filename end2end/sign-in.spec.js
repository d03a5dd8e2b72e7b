import { LIST, expect, test, visit } from "./support/fixtures.js";
import { SOCKET, send, status } from "./support/http.js";
import { ROLLCALL, run } from "./support/processes.js";

async function signIn(server) {
  const [cookie, ...attributes] = (await send(server.link)).headers["set-cookie"][0].split("; ");
  return { cookie, attributes };
}

test("the link's token is exchanged for a cookie, and nothing works without it", async ({ server }) => {
  const { origin, link } = server;
  const { cookie, attributes } = await signIn(server);
  expect(attributes).toEqual(expect.arrayContaining(["HttpOnly", "SameSite=Lax"]));
  expect(await status(origin + LIST, { cookie })).toBe(200);

  const [name] = cookie.split("=");
  for (const headers of [{}, { cookie: `${name}=` }, { cookie: `${name}=${new URL(link).searchParams.get("token")}` }]) {
    for (const path of ["/", LIST, "/sign-in", "/sign-in?token=", "/sign-in?token=wrong"]) {
      expect(await status(origin + path, headers), path).toBe(401);
    }
    expect(await status(`${origin}/api/apply`, { ...headers, origin }, "POST")).toBe(401);
    expect(await status(`${origin}/live`, { ...headers, ...SOCKET, origin })).toBe(401);
  }
  expect(await status(`${origin}/healthz`)).toBe(200);
});

test("Host and Origin are checked on requests and sockets", async ({ server }) => {
  const { origin } = server;
  const { cookie } = await signIn(server);
  for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example:80", "other@localhost"]) {
    expect(await status(origin + LIST, { cookie, host }), host).toBe(403);
    expect(await status(`${origin}/live`, { ...SOCKET, cookie, host, origin: `http://${host}` }), host).toBe(403);
  }
  for (const from of [{}, { origin: "null" }, { origin: "http://other.example" }, { origin: "http://127.0.0.1:1" }]) {
    expect(await status(`${origin}/api/apply`, { cookie, ...from }, "POST")).toBe(403);
    expect(await status(`${origin}/live`, { ...SOCKET, cookie, ...from })).toBe(403);
  }
  expect(await status(origin + LIST, { cookie, host: "localhost:9999" })).toBe(200);
  expect(await status(`${origin}/live`, { ...SOCKET, cookie, origin })).toBe(101);
});

test("the content security policy stops markup from running", async ({ page, expectedErrors }) => {
  await visit(page, LIST);
  expectedErrors.push(/Content Security Policy/);
  const breach = await page.evaluate(
    () =>
      new Promise((resolve) => {
        window.ran = () => resolve("ran");
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", '<img src="/icon.svg" onload="ran()">');
      }),
  );
  expect(breach).toBe("script-src-attr");
});

test("local sign-in serves loopback only", async () => {
  const { code, stderr } = await run(ROLLCALL, ["serve"], { env: { ROLLCALL_LISTEN: "0.0.0.0:0" } });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("is not a loopback address") });
});
