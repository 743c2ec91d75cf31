import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, errorMessage, WorkError } from "../base/errors.js";
import { bearerHeader, isWorthRetrying, retryAfterSeconds } from "../base/http.js";

const ATTEMPTS = 5;
const LONGEST_WAIT_S = 300;
const RESPONSE_TIMEOUT_MS = 300_000;

/** The hub answered that a file is absent or closed to this user, which no retry will change. */
export class HubRefusal extends WorkError {}

export function hubEndpoint(): string {
  return (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
}

/** A GET that retries and honours Retry-After. `what` names the file in messages, since URLs can hold secrets. */
export async function hubRequest(url: string, what: string, headers: Record<string, string> = {}): Promise<Response> {
  const allHeaders = { ...headers, ...authorization(url) };
  for (let attempt = 1; ; attempt++) {
    const outcome = await tryFetch(url, allHeaders);
    if (typeof outcome !== "string") {
      if (outcome.ok) return outcome;
      await outcome.body?.cancel();
      if (!isWorthRetrying(outcome.status)) throw refusal(what, outcome.status);
    }
    if (attempt === ATTEMPTS) {
      const cause = typeof outcome === "string" ? outcome : `HTTP ${outcome.status}`;
      throw new WorkError(
        `${what}: the hub cannot be reached (${cause}). Check the network and run the command again.`,
      );
    }
    const asked = typeof outcome === "string" ? null : retryAfterSeconds(outcome.headers.get("retry-after"));
    await sleep(1000 * Math.min(LONGEST_WAIT_S, asked ?? 2 ** attempt / 4));
  }
}

/** The token goes to the hub alone: fetch drops it on a redirect to another origin. */
function authorization(url: string): Record<string, string> {
  return new URL(url).origin === new URL(hubEndpoint()).origin ? bearerHeader("HF_TOKEN") : {};
}

/** The response, or why there was none. */
async function tryFetch(url: string, headers: Record<string, string>): Promise<Response | string> {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), RESPONSE_TIMEOUT_MS);
  try {
    return await fetch(url, { headers, signal: abort.signal });
  } catch (error) {
    const cause = error instanceof Error ? error.cause : undefined;
    return errorCode(cause) ?? (cause ? errorMessage(cause) : "no response");
  } finally {
    clearTimeout(timer);
  }
}

function refusal(what: string, status: number): HubRefusal {
  const remedy = [401, 403].includes(status)
    ? "Check the name. If the repository is gated or private, accept its terms on huggingface.co and set HF_TOKEN."
    : "Check the name and the revision.";
  return new HubRefusal(`${what}: the hub refused it (HTTP ${status}). ${remedy}`);
}
