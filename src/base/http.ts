import { WorkError } from "./errors.js";

/** The header for the key in an environment variable, or none if that is unset. */
export function bearerHeader(variable: string): { authorization?: string } {
  const key = process.env[variable]?.trim();
  if (!key) return {};
  // Node would quote a malformed header in its error.
  if (!/^[\x21-\x7e]+$/.test(key)) throw new WorkError(`${variable} holds spaces or odd characters. Set it again.`);
  return { authorization: `Bearer ${key}` };
}

export function isWorthRetrying(status: number): boolean {
  return status >= 500 || status === 408 || status === 429;
}

/** A Retry-After header, which is seconds or a date. */
export function retryAfterSeconds(header: string | null | undefined): number | null {
  if (!header) return null;
  const seconds = /^\d+(\.\d+)?$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? null : Math.max(0, seconds);
}
