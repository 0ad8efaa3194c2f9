/** @import {Frame} from "./types.js" */

/**
 * Why a person's moves cannot reach the agent that takes them, if they cannot.
 * @param {Frame | undefined} frame
 * @param {string} agent
 */
export function absenceOf(frame, agent) {
    return frame?.agents_down.includes(agent) ? `${agent} is down. Restart it under Agents to play on.` : undefined;
}
