// Remembers the namespaces of a user who cannot list across the cluster, so that they need to name each only once.

const COOKIE = "rollcall-namespaces";
const MAX_NAMESPACES = 8;
const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** Call this on a list's page. A cookie without a path is for that page's folder, and so for this cluster alone. */
export function rememberNamespace(namespace: string): void {
  const stored = document.cookie.split("; ").find((cookie) => cookie.startsWith(`${COOKIE}=`));
  const earlier = stored?.slice(COOKIE.length + 1).split(".") ?? [];
  const latest = [...new Set([namespace, ...earlier])].slice(0, MAX_NAMESPACES);
  document.cookie = `${COOKIE}=${latest.join(".")}; Max-Age=${YEAR_SECONDS}; SameSite=Lax`;
}
