// `--auth oidc`, in the browser, against a real provider on loopback.

import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import Provider from "oidc-provider";

import { LIST, button, expect, link, rollOut } from "./support/fixtures.js";
import { freeHost, serve } from "./support/processes.js";
import { SIGN_IN_ERRORS, audit, startNginx, test } from "./support/team.js";

const SECRET = "with spaces, + and :";
const ACCOUNTS = {
  // Entra ID sends up to 200 groups, as GUIDs. For more it sends a pointer in their place.
  member: { groups: ["agents", ...Array.from({ length: 200 }, () => randomUUID())] },
  joiner: { _claim_names: { groups: "graph" }, _claim_sources: { graph: { endpoint: "https://graph.example.test" } } },
  outsider: {},
  master: { groups: ["system:masters"] },
  padded: { groups: [" system:masters"] },
  component: { email: "system:kube-controller-manager" },
  unverified: { email_verified: false },
};

async function startProvider(callback) {
  let handle;
  const server = await serve((request, response) => (server.isUserInfoDown && request.url === "/me" ? response.writeHead(503).end() : handle(request, response)));
  const provider = new Provider(`http://${server.host}`, {
    clients: [{ client_id: "rollcall", client_secret: SECRET, redirect_uris: [callback] }],
    ttl: Object.fromEntries(["Interaction", "Session", "Grant", "AccessToken", "IdToken"].map((kind) => [kind, 600])),
    conformIdTokenClaims: false,
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], groups: ["groups"] },
    findAccount: (_, id) => ({ accountId: id, claims: (use) => ({ sub: id, email: `${id}@example.test`, email_verified: true, ...((use === "userinfo" || id !== "member") && ACCOUNTS[id]) }) }),
  });
  // Its own pages would fetch a font from the internet.
  provider.use(async (context, next) => {
    await next();
    if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/g, "");
  });
  handle = provider.callback();
  return server;
}

test("a user signs in at the provider and acts as themselves, and no claim can name a system identity", async ({ page, context, launch, later, folder, namespace, kubectl, expectedErrors }) => {
  expectedErrors.push(SIGN_IN_ERRORS, /status of 404/);
  await rollOut(kubectl, "agent");
  await kubectl("create role agents --verb=get,list,watch,update --resource=daemonsets,pods");
  await kubectl("create rolebinding agents --role=agents --group=agents");
  const listen = await freeHost();
  // This is the one setting that the chart's Ingress adds for sign-in.
  const { origin } = later(await startNginx(folder, [{ origin: `http://${listen}` }], "proxy_buffer_size 16k; proxy_buffers 4 16k; location / { proxy_pass http://consoles; }"));
  const provider = later(await startProvider(`${origin}/sign-in/callback`));
  writeFileSync(join(folder, "secret"), `${SECRET}\n`);
  const flags = [`--public-url=${origin}`, `--oidc-issuer=http://${provider.host}`, "--oidc-client-id=rollcall", `--oidc-client-secret-file=${folder}/secret`];
  const server = await launch(["--auth=oidc", "--oidc-scopes=email,groups", ...flags], { listen });
  const address = `${origin}${LIST}/${namespace}/agent`;
  const signIn = async (name) => {
    await context.clearCookies();
    await page.goto(address);
    await link(page, "Sign in with your provider").click();
    await page.getByPlaceholder("Enter any login").fill(name);
    await page.getByPlaceholder("and password").fill("any");
    await button(page, "Sign-in").click();
    await button(page, "Continue").click();
  };

  let callback;
  page.on("request", (request) => (callback = request.url().includes("/sign-in/callback") ? request.url() : callback));
  await signIn("member");
  await page.locator("html[data-interactive]").waitFor();
  await expect(page).toHaveURL(address);
  await expect(button(page, "Delete DaemonSet")).toBeDisabled();
  await button(page, "Restart").click();
  await button(page.getByRole("dialog"), "Restart").click();
  await expect.poll(() => audit(server).at(-1)).toMatchObject({ user: "member@example.test", action: "update", result: "done" });
  await button(page, "Sign out").click();
  await expect(link(page, "Sign in with your provider")).toBeVisible();
  await page.goto(callback);
  await expect(page.getByRole("alert")).toContainText("not begun in this browser");

  provider.isUserInfoDown = true;
  await signIn("outsider");
  await expect(page.getByText("You need “list” and “watch” on daemonsets here.")).toBeVisible();
  for (const [name, cause] of Object.entries({ joiner: "left your groups out", master: "kept for Kubernetes", component: "kept for Kubernetes", padded: "space at an end", unverified: "not verified" })) {
    await signIn(name);
    await expect(page.getByRole("alert")).toContainText(cause);
    expect((await page.goto(address)).status()).toBe(401);
  }
});
