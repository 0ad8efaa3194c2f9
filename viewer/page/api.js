export const token = new URLSearchParams(location.search).get("token") ?? "";

const PATIENCE_MS = 30000;

/** The server answered, and said no. Any other error means that it could not be reached. */
export class Refusal extends Error {
    /**
     * @param {string} cause
     * @param {number} status
     */
    constructor(cause, status) {
        super(cause);
        /** Asking again would not help. */
        this.isBadInput = status === 400;
    }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function request(path, options) {
    const response = await fetch(`api/${path}`, {
        ...options,
        headers: { ...options.headers, "X-Muster-Token": token },
        signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const answer = await response.json();
    if (!response.ok) {
        throw new Refusal(answer.error, response.status);
    }
    return answer;
}

/**
 * @param {string} path
 * @param {Record<string, string | number | undefined>} query
 */
export function get(path, query = {}) {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    return request(
        `${path}?${given.map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`).join("&")}`,
        {},
    );
}

/**
 * @param {object} command
 * @param {boolean} keepalive Whether it goes out even if the page closes meanwhile. Only a short one can.
 */
export function control(command, keepalive = false) {
    const headers = { "Content-Type": "application/json" };
    return request("control", { method: "POST", headers, body: JSON.stringify(command), keepalive });
}

/** @param {unknown} error */
export function explain(error) {
    return error instanceof Refusal ? error.message : "The viewer's server does not answer.";
}
