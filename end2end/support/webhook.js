import { readFileSync } from "node:fs";

import { certify, serve } from "./processes.js";

/** A validating webhook for one namespace. `judge` gets each admission request, and returns whether it is allowed. */
export async function startWebhook({ kubectl, namespace, folder }, rule, timeoutSeconds, judge) {
  const tls = await certify(folder);
  const { host, stop } = await serve(async (request, response) => {
    const admission = JSON.parse(Buffer.concat(await request.toArray())).request;
    const verdict = { uid: admission.uid, allowed: await judge(admission), status: { message: "the policy says no" } };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", response: verdict }));
  }, tls);
  const clientConfig = { url: `https://${host}/`, caBundle: readFileSync(tls.certificate, "base64") };
  const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": namespace } };
  const hook = { name: "policy.example.test", rules: [{ apiVersions: ["*"], ...rule }], clientConfig, sideEffects: "None", admissionReviewVersions: ["v1"], timeoutSeconds, namespaceSelector };
  await kubectl("create -f -", JSON.stringify({ apiVersion: "admissionregistration.k8s.io/v1", kind: "ValidatingWebhookConfiguration", metadata: { name: namespace }, webhooks: [hook] }));
  return { stop: () => kubectl(`delete validatingwebhookconfiguration/${namespace}`).finally(stop) };
}
